#include "parts.h"
#include "extra.h"
void one() { delete new Key; }
