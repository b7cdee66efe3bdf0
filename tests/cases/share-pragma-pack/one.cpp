#include "pair.h"
void one() { take(Size<sizeof(Pair)>{}); }
