#define PREFIX(text) "d: " text
#include "base.h"
#include "log.h"
int UNIQUE(d_, __COUNTER__);
