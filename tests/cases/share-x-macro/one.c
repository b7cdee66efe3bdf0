#include "colors.h"
int one(void) { return red; }
