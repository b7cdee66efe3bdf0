#include "api.h"
void odd() { put(1); }
