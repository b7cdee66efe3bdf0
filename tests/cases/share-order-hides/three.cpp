#include "user.h"
#include "inner.h"
int three() { return app::user(); }
