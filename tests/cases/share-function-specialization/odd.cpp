#include "run.h"
void odd() { run(Task()); }
