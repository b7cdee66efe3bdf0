#include "arm.h"
#include "macros.h"
#ifdef OTHER_BOARD
ATTRIBUTE_READ_ONLY(mode, size);
void take(int, int);
void other(int never, int clean)
{
    METHOD(disk, open)();
    HOOK(early)();
    START(late)();
    READ(16);
    STEPS(RUN_STEP)
    CACHE(flush);
    HOOK(private)();
    TYPED(int);
    take(never, clean);
}
#endif
