#pragma pack(push, 1)
#include "pair.h"
#pragma pack(pop)
void odd() { take(Size<sizeof(Pair)>{}); }
