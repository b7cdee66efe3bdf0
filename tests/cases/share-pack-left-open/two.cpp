#include "size.h"
#include "tight.h"
struct Pair { char tag; int value; };
void two() { take(Size<sizeof(Pair)>{}); }
