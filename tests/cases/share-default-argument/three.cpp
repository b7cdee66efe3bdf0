#include "api.h"
#include "more.h"
void three() { put(1); }
