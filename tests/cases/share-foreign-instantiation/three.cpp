#include "run.h"
#include "task.h"
void three() { go(); }
