#include <stddef.h>
#define QUOTE(...) #__VA_ARGS__
#define QUOTE_VALUE(...) QUOTE(__VA_ARGS__)
#define JOIN(a, b) a##b
#define JOIN_VALUES(a, b) JOIN(a, b)
#define NOTHING
#define SIZE 8
#define size_8 64
#define NEGATE(x) -x
#define SAME(x) x
#define CALL(f, ...) f(0, ##__VA_ARGS__)
#define LIST(a, ...) a __VA_OPT__(, __VA_ARGS__)
#define QUOTE_REST(...) #__VA_OPT__(rest  __VA_ARGS__)
#define HERE __FILE__ ":" QUOTE_VALUE(__LINE__)
#define UNIQUE JOIN_VALUES(unique_, __COUNTER__)
#define SPREAD(a, b) a  b NOTHING+ a
int self, any(int, ...);
#define self (self + 1)
const char *texts[] = {
    QUOTE(  a  +  "b\n" /* c */ '"'),
    QUOTE(SIZE) QUOTE_VALUE(SIZE),
    QUOTE_VALUE(SPREAD(, y)),
    QUOTE_REST(1) QUOTE_REST(),
    HERE,
    NULL,
};
int pasted = JOIN_VALUES(size_, SIZE);
int negative = NEGATE(-1) NOTHING;
int UNIQUE, UNIQUE;
int numbers[] = {LIST(1), LIST(1, NOTHING), LIST(1, 2, 3), __INT_MAX__};
int f(void) { return CALL(any) + CALL(any, SIZE) + self; }
#define LINE() __LINE__
int lines[] = {SAME(__LINE__ + LINE(
    ) +
    0), SI\
ZE};
