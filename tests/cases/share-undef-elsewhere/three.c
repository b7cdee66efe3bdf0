#include "mode.h"
#include "clean.h"
int three(void) { return safe(); }
