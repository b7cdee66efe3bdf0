#include "base.h"
#include "more.h"
int two(void) { return more(); }
