#include "user.h"
#include "fast.h"
int three(void) { return run(); }
