#include "api.h"
int three(void) { return twice(); }
