#include "mode.h"
#include "hide.h"
#pragma pop_macro("MODE")
int odd(void) { return MODE; }
