#include "early.h"
#include "text.h"
const char *one(void) { return early(); }
