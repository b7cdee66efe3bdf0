#include "api.h"
#include "derived.h"
void one(Derived *item) { take(item); }
