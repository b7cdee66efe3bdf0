#include "fast.h"
#include "user.h"
int odd(void) { return run(); }
