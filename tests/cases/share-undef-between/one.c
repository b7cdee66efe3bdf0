#include "size.h"
#include "user.h"
int one(void) { return size(); }
