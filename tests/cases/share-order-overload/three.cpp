#include "wide.h"
#include "user.h"
#include "exact.h"
void three() { user(); }
