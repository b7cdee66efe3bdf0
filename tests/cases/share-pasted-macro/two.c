#include "user.h"
int two(void) { return level(); }
