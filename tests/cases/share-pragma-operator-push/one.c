#include "mode.h"
int one(void) { return MODE; }
