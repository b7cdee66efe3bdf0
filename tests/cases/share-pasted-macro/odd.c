#define LEVEL_NET loud
#include "user.h"
int odd(void) { return level(); }
