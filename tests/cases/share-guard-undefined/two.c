#include "api.h"
int two(void) { return plain(); }
