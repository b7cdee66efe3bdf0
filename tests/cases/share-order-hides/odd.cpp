#include "inner.h"
#include "user.h"
int odd() { return app::user(); }
