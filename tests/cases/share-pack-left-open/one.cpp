#include "size.h"
#include "tight.h"
struct Pair { char tag; int value; };
void one() { take(Size<sizeof(Pair)>{}); }
