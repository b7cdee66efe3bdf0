#include "api.h"
#include "user.h"
void three() { user(); }
