#include "base.h"
#include "more.h"
int three(void) { return more(); }
