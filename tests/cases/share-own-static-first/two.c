#include "api.h"
int two(void) { return twice(); }
