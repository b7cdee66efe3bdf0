#include "size.h"
#include "user.h"
int two(void) { return size(); }
