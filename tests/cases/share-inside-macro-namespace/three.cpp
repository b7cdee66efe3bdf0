#include <scope.h>
#include "api.h"
int three() { return api(); }
