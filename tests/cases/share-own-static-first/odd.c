static int hook(void);
#include "api.h"
static int hook(void) { return twice(); }
