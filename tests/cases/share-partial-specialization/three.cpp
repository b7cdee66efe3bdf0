#include "traits.h"
#include "special.h"
int three() { return Traits<int *>::size(); }
