#define PREFIX(text) "a: " text
#include "base.h"
#include "respell.h"
#include "slot.h"
#include "log.h"
int UNIQUE(a_, __COUNTER__);
