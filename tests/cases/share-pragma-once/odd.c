#define WIDE
#include "./base.h"
#include "base.h"
int odd(void) { return wide(); }
