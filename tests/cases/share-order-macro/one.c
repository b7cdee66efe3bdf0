#include "user.h"
#include "fast.h"
int one(void) { return run(); }
