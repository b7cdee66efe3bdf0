#include "mode.h"
#include "hide.h"
int one(void) { return MODE; }
