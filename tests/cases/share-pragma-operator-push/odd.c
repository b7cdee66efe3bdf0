#include "mode.h"
_Pragma("push_macro(\"MODE\")")
#undef MODE
#define MODE 2
_Pragma("pop_macro(\"MODE\")")
int odd(void) { return MODE; }
