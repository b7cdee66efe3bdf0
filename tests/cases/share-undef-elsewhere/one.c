#include "mode.h"
#include "clean.h"
int one(void) { return safe(); }
