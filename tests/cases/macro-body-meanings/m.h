#define SIZE_OF(p) ((p)->size)
#define REPORT() report()
#define OUTER() REPORT()
#define NEVER() lonely()
#define WIDE (UNIT * 2)
#define SWAP(a, b) do { int held = a; a = b; b = held; } while (0)
void report(void);
