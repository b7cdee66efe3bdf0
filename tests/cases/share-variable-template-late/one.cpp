#include "a.h"
int one() { return 1; }
