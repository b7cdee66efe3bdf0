#include "text.h"
#include "both.h"
int one(void) { return pick(); }
