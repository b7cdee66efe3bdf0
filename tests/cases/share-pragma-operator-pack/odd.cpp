#define PRAGMA(text) _Pragma(#text)
PRAGMA(pack(push, 1))
#include "pair.h"
_Pragma("pack(pop)")
void odd() { take(Size<sizeof(Pair)>{}); }
