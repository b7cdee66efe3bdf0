#include "colors.h"
#define COLOR(name) + name
int odd(void) { return 0
#include "colors.def"
; }
