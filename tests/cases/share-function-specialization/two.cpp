#include "run.h"
#include "special.h"
void two() { run(Task()); }
