#include "low.h"
#include "high.h"
int three(void) { return DEPTH; }
