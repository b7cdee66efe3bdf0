#include "run.h"
#include "better.h"
void two() {}
