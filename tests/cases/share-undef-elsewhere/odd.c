#include "mode.h"
#ifdef MODE
int odd(void) { return safe(); }
#endif
