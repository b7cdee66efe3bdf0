#include "mode.h"
int three(void) { return MODE; }
