#include "user.h"
int two(void) { return plain(); }
