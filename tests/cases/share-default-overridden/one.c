#include "depth.h"
int one(void) { return DEPTH; }
