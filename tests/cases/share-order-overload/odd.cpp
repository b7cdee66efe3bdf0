#include "wide.h"
#include "exact.h"
#include "user.h"
void odd() { user(); }
