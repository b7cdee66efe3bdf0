#include "large.h"
#include "user.h"
int odd() { return size_of({}); }
