typedef int word;
#define LIMIT 1
struct P { int x; };
static word get(struct P p) { return p.x + LIMIT; }
int main(void) { return get((struct P){0}); }
