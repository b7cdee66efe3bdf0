#include "traits.h"
#include "special.h"
int one() { return Traits<int *>::size(); }
