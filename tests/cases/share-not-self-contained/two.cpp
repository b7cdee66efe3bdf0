#include "small.h"
#include "user.h"
int two() { return size_of({}); }
