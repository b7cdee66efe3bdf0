#include "colors.h"
int two(void) { return red; }
