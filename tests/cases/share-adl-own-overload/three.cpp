#include "run.h"
void three() { go(); }
