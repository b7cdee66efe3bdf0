#include "early.h"
#include "text.h"
const char *two(void) { return early(); }
