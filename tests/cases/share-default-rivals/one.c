#include "low.h"
#include "high.h"
int one(void) { return DEPTH; }
