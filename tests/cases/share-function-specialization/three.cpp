#include "run.h"
#include "special.h"
void three() { run(Task()); }
