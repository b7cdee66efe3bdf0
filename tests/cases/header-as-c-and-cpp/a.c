#include "api.h"
int counter;
int shared(void) { return 0; }
int from_c(struct outer o, point p) { return o.in.depth + FAST + twice(p) + limit; }
