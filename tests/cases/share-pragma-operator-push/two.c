#include "mode.h"
int two(void) { return MODE; }
