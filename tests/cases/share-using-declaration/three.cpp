#include "api.h"
#include "open.h"
void three() { put(1); }
