#define DEPTH 9
#include "depth.h"
int odd(void) { return DEPTH; }
