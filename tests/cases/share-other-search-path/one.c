#include "user.h"
int one(void) { return user(); }
