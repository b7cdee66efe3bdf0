#include "api.h"
int two() { return api(); }
