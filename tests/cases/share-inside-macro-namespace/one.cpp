#include <scope.h>
#include "api.h"
int one() { return api(); }
