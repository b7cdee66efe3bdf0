#include "api.h"
#include "derived.h"
void three(Derived *item) { take(item); }
