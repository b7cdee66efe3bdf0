#include "api.h"
#include "exact.h"
#include "open.h"
void odd() { put(1); }
