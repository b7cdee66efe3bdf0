#include "api.h"
#include "user.h"
void two() { user(); }
