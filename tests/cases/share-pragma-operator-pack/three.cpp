#include "pair.h"
void three() { take(Size<sizeof(Pair)>{}); }
