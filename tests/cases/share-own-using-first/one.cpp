#include "api.h"
#include "user.h"
void one() { user(); }
