#include "api.h"
void odd(Derived *item) { take(item); }
