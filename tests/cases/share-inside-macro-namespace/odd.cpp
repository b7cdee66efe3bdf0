#include <scope.h>
BEGIN_SCOPE
#include "api.h"
int odd() { return api(); }
END_SCOPE
