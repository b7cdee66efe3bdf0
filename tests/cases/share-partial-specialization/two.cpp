#include "traits.h"
#include "special.h"
int two() { return Traits<int *>::size(); }
