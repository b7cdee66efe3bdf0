#include "user.h"
#include "inner.h"
int one() { return app::user(); }
