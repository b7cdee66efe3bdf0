#define PREFIX(text) "b: " text
#include "base.h"
#include "respell.h"
#include "slot.h"
#include "log.h"
int UNIQUE(b_, __COUNTER__);
