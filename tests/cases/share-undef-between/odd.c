#include "size.h"
#undef SIZE
#define SIZE 8
#include "user.h"
int odd(void) { return size(); }
