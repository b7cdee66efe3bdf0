#define COLOURS(X) X(red) X(green)
#define AS_ENUM(n) colour_##n,
#define AS_NAME(n) #n,
enum colour { COLOURS(AS_ENUM) };
const char *names[] = { COLOURS(AS_NAME) };
int first = colour_red;
#define GETTER(n) static int get_##n(void) { return 0; }
GETTER(width)
GETTER(depth)
#define GET(n) get_##n()
int area(void) { return GET(width); }
#define BITS_8 8
#define BITS_9 9
#define BITS(n) BITS_##n
int bits = BITS(8);
#define TEXT(x) #x
#define DROP(x)
#define INNER 4
#define SAME(x) ((x) + (x))
int count;
int twice(void) { return SAME(count) + SAME(INNER); }
const char *word = TEXT(count);
#define OP(n) int op_##n(void);
#include "ops.def"
#undef OP
#define OP(n) op_##n,
int (*ops[])(void) = {
#include "ops.def"
};
int op_add(void) { return 1; }
