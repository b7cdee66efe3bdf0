#include "api.h"
#include "open.h"
void one() { put(1); }
