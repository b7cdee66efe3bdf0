#define LATE 4
#include "text.h"
const char *odd(void) { return late(); }
const char *own(void) { return TEXT(LATE); }
