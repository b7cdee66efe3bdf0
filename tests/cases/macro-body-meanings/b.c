#include "m.h"
#define UNIT 2
int wide = WIDE;
