#define LEVEL 1
#if LEVEL > 0 && defined(LEVEL)
int low = LEVEL;
#endif
#undef LEVEL
#ifdef LEVEL
#endif
#define LEVEL 2
#define TWICE (2 * LEVEL)
int high = TWICE;
#if 0
#elif LEVEL == 2
#endif
#define LATE 1
#define ONLY_UNDONE 1
#undef ONLY_UNDONE
#define SHADOW(LATE) (LATE + 1)
int shadow = SHADOW(1);
#define CALL(x) x
int (CALL)(int);
#define HEADER "b.h"
#include HEADER
