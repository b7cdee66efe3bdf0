#include "user.h"
int one(void) { return level(); }
