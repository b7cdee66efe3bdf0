#include "depth.h"
int two(void) { return DEPTH; }
