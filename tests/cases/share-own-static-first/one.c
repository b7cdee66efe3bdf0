#include "api.h"
int one(void) { return twice(); }
