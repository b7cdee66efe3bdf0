#include "user.h"
#include "fast.h"
int two(void) { return run(); }
