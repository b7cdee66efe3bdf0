#include "run.h"
void two() { go(); }
