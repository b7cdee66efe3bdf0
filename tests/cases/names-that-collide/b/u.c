typedef long word;
#define LIMIT 2
struct P { long x; union { int i; }; union { int j; }; };
static word get(struct P p) { return p.x + p.j + LIMIT; }
int main(void) { return (int)get((struct P){0}); }
