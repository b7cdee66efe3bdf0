#include "wide.h"
#include "user.h"
#include "exact.h"
void one() { user(); }
