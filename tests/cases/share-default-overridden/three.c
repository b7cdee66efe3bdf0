#include "depth.h"
int three(void) { return DEPTH; }
