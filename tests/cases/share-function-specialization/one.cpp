#include "run.h"
#include "special.h"
void one() { run(Task()); }
