#include "a.h"
int odd() { return lib::is_v<int>; }
