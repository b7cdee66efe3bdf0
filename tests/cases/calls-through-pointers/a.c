typedef int Handler(int);
struct ops { Handler *open; Handler *close; };
static int on_open(int x) { return x; }
static int on_close(int x) { return x; }
static int on_late(int x) { return x; }
static int on_table(int x) { return x; }
static int on_each(int x) { return x; }
static int on_macro(int x) { return x; }
struct ops first = {.open = on_open}, second = {0, &on_close};
#define OPS(f) {.close = f}
struct ops third = OPS(on_macro);
Handler *table[] = {on_table};
#define CLOSE(o) (o)->close(0)
void set(struct ops *o) { o->open = on_late; }
int start(struct ops *o) { return o->open(1); }
int stop(struct ops *o) { return CLOSE(o); }
int pick(int i) { return (*table[i])(i); }
int each(Handler *visit) { return visit(1); }
int top(struct ops *o) { return start(o) + each(on_each); }
