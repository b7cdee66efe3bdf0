#include "api.h"
#include "derived.h"
void two(Derived *item) { take(item); }
