#define LATE 4
#include "text.h"
void odd(void) { late(); }
const char *own(void) { return TEXT(LATE); }
