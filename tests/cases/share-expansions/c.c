#define PREFIX(text) "c: " text
#include "base.h"
#include "log.h"
#include "respell.h"
int UNIQUE(c_, __COUNTER__);
