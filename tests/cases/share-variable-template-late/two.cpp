#include "a.h"
int two() { return 1; }
