#include "early.h"
#include "text.h"
void one(void) { early(); }
