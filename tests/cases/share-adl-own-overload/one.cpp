#include "run.h"
void one() { go(); }
