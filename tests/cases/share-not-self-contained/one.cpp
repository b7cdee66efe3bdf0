#include "small.h"
#include "user.h"
int one() { return size_of({}); }
