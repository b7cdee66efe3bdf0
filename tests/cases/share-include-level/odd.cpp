#include "api.h"
#if __INCLUDE_LEVEL__ == 0
void odd() { get(); }
#endif
#include "own.h"
