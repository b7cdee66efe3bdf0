#include "api.h"
#undef API_H
#define EXTRA
#include "api.h"
int odd(void) { return extra(); }
