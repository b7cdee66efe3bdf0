#include <scope.h>
#include "api.h"
int two() { return api(); }
