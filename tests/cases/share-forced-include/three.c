#include "user.h"
int three(void) { return plain(); }
