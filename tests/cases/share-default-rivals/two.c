#include "low.h"
#include "high.h"
int two(void) { return DEPTH; }
