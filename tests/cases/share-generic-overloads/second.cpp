#include "large.h"
#include "user.h"
int second() { return user(); }
