#include "text.h"
#include "both.h"
int two(void) { return pick(); }
