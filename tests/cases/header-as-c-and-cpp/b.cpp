#include "api.h"
int from_cpp(outer o, point p) { return o.in.depth + outer::FAST + twice(p) + limit; }
int more() { return shared() + counter; }
