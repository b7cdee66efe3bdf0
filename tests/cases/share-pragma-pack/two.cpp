#include "pair.h"
void two() { take(Size<sizeof(Pair)>{}); }
