#include "pool.h"
int wide(Pool &pool) { return pool.take(count_t(1)) + Box().width(); }
