#include "run.h"
#include "better.h"
void three() {}
