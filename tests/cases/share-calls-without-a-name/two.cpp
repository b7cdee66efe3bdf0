#include "parts.h"
#include "extra.h"
void two() { delete new Key; }
