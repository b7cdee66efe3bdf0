#define TWICE(x) (2 * (x))
#define SIZE 8
#define ALIAS TWICE
#define APPLY(f) f(3)
#define QUOTE(x) #x
#define FIRST(a, b) a
#define SUM(a, b) (a + b)
int nested = TWICE(TWICE(SIZE) + 1);
int aliased = ALIAS(4) + 1;
int applied = APPLY(TWICE);
const char *quoted = QUOTE(SIZE);
int dropped = FIRST(1, SIZE);
int parted = SUM(1,
#if SIZE > 100
    100
#else
    SIZE
#endif
);
#if TWICE(SIZE) == 16 && defined(ALIAS)
#endif
#undef SIZE
#define SIZE 9
int later = TWICE(SIZE);
int (TWICE)(int);
#define HEADER <stddef.h>
#include HEADER
