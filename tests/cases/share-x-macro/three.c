#include "colors.h"
int three(void) { return red; }
