#include "inner.h"
#include "outer.h"
void a() { inner::run(); }
