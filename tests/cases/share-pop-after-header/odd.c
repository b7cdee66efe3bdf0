#include "mode.h"
#include "hide.h"
RESTORE
int odd(void) { return MODE; }
