#include "pool.h"
int grow();
int Pool::take(count_t n) { return grow(); }
