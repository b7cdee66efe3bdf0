struct node;
typedef struct node node;
struct node { node *next; int flexible[]; };
enum { SMALL = 1, LARGE = SMALL + 1 };
int tentative;
extern int tentative;
int old(a, b)
    int a;
    char b;
{ return a + b; }
int as_int(int x) { return x; }
int as_float(float x) { return x; }
#define AS(x) _Generic(x, int: as_int, float: as_float)(x)
int elsewhere;
static int later(void);
int run(int n, int cells[n]) {
    extern int elsewhere;
    int later(void);
    static void *jumps[] = {&&out};
    int sizes[] = {[SMALL ... LARGE] = 1};
    __typeof__(tentative) copy = ({ int n = 2; n; });
    switch (n) { case LARGE: goto *jumps[0]; }
    copy = _Generic(n, node *: 1, default: 0);
    copy = __builtin_types_compatible_p(node, int);
    copy = __builtin_offsetof(struct node, flexible[1]);
    copy = _Alignof(struct node) + sizeof(int[SMALL]);
    _Atomic(node *) atomic;
out:
    return elsewhere + later() + AS(n) + old(1, 2);
}
static int later(void) { return 0; }
int first(__builtin_va_list list) { return !__builtin_va_arg(list, node *); }
