#include "api.h"
int one() { return api(); }
