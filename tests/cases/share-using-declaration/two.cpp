#include "api.h"
#include "open.h"
void two() { put(1); }
