#define SIDE 1
#include "text.h"
int odd(void) { return pick(); }
