#include "config.h"
int copied(void) { return LIMIT; }
