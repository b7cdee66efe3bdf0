#include "mode.h"
#include "hide.h"
int three(void) { return MODE; }
