#include "user.h"
int three(void) { return level(); }
