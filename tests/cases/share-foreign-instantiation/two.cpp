#include "run.h"
#include "task.h"
void two() { go(); }
