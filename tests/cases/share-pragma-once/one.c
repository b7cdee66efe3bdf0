#include "base.h"
#include "more.h"
int one(void) { return more(); }
