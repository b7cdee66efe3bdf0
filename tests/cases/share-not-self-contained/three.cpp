#include "small.h"
#include "user.h"
int three() { return size_of({}); }
