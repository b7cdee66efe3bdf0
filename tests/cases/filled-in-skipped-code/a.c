struct point { int x, y; };
typedef struct { int first, second; } pair_t;
struct inner { int low, high; };
struct outer { struct inner in; int last; };
struct part { int left; };
struct whole { struct part piece; int beside; };
struct literal { int only; };
struct row { int key; };
struct by_macro { int hidden; };
struct sized { int pad; };
struct halved { int kept, optional; };
struct named { int used, unnamed; };
struct zeroed { int nothing; };
struct pointed { int behind; };
struct holder { struct pointed *pointer; int after; };
struct halved half = { 1,
#ifdef OTHER
    2,
#endif
};
#ifdef OTHER
struct point p = { 1, 2 };
static const pair_t pair __attribute__((unused)) = { 1, 2 };
struct outer o = { { 1, 2 }, 3 };
struct whole w = { .piece = { 1 } };
struct row rows[] = { [2] = { 1 } };
struct by_macro m = INITIAL(3);
_Static_assert(sizeof(struct sized) == 4, "");
struct named one = { .used = 1 }, many[] = { { .used = 1 }, { .used = 2 } };
struct zeroed z = { 0 }; struct point zeroed = { 1 }, piece = { 1 };
struct holder h = { 0, 1 };
struct pointed *pointers[] = { &a, &b };
void f(struct zeroed given) { if (p.x) { zeroed->count = LIMIT; take(*pointers, (struct literal){ 1 }); } }
#endif
enum colour { RED, BLUE, COLOURS };
_Static_assert(COLOURS == 2, "");
enum shape { ROUND, SQUARE, SHAPES };
int sizes[SHAPES] = { RED, ROUND };
