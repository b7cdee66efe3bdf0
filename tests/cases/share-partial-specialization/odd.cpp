#include "traits.h"
int odd() { return Traits<int *>::size(); }
