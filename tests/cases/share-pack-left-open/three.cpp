#include "size.h"
#include "tight.h"
struct Pair { char tag; int value; };
void three() { take(Size<sizeof(Pair)>{}); }
