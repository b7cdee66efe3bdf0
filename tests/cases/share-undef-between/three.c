#include "size.h"
#include "user.h"
int three(void) { return size(); }
