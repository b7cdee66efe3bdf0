#include "api.h"
#include "more.h"
void two() { put(1); }
