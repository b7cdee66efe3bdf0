#include "mode.h"
#include "hide.h"
int two(void) { return MODE; }
