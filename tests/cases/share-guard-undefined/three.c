#include "api.h"
int three(void) { return plain(); }
