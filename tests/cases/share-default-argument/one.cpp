#include "api.h"
#include "more.h"
void one() { put(1); }
