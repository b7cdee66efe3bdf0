#include "outer.h"
using namespace outer;
#include "inner.h"
void b() { inner::run(); }
