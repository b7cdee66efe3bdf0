#include "run.h"
#include "task.h"
void one() { go(); }
