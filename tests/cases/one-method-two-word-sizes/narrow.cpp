#include "pool.h"
int narrow(Pool &pool) { return pool.take(count_t(1)); }
