#include "high.h"
#include "low.h"
int odd(void) { return DEPTH; }
