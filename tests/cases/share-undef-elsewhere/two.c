#include "mode.h"
#include "clean.h"
int two(void) { return safe(); }
