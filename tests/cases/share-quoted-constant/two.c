#include "early.h"
#include "text.h"
void two(void) { early(); }
