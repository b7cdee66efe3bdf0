#include "size.h"
struct Pair { char tag; int value; };
void odd() { take(Size<sizeof(Pair)>{}); }
