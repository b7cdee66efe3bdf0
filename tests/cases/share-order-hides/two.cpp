#include "user.h"
#include "inner.h"
int two() { return app::user(); }
