#include "user.h"
int odd(void) { return plain(); }
