typedef void (*hook_fn)(int);
struct action { hook_fn handler, spare; void *data; };
static struct action *actions;
static void on_irq(int n) {} static void on_spare(int n) {} static void knock(int n) {}
static void ring(int n) {} static void left(int n) {} static void right(int n) {}
static void made(int n) {} static void fetched(int n) {} static void kept(int n) {}

static void request_both(hook_fn handler, hook_fn spare)
{
    actions->handler = handler;
    actions->spare = spare;
}
static void request(hook_fn handler) { request_both(handler, 0); }
void interrupt(void) { actions->handler(1); }
void idle(void) { (*actions->spare)(1); }
void probe(void) { request(on_irq); request_both(0, &on_spare); }

static void each(hook_fn visit) { visit(2); }
static void each_twice(hook_fn visit) { hook_fn copy = visit; each(copy); }
void at_door(void) { each_twice(knock); }
void at_gate(void) { each_twice(ring); }

static hook_fn or_else(hook_fn wanted) { return wanted ? wanted : 0; }
void go_left(void) { or_else(left)(3); }
void go_right(void) { hook_fn way = or_else(right); way(3); }

static void put(hook_fn *slot, hook_fn value) { *slot = value; }
static void fetch(hook_fn *slot) { put(slot, fetched); }
void make(void) { hook_fn got; put(&got, made); got(4); }
void take(void) { hook_fn got; fetch(&got); got(4); }

static void remember(hook_fn now) { static hook_fn last; if (now) last = now; else last(5); }
void first(void) { remember(kept); }
void later(void) { remember(0); }

struct bus { void (*add)(hook_fn); };
static void added(int n) {}
static void add_now(hook_fn hook) { hook(6); }
struct bus bus = {add_now};
void plug(struct bus *to) { to->add(added); }

static void tested(int n) {}
static void note(_Bool is_set, __typeof__(tested) *unused) {}
void test(void) { __typeof__(tested) *other = 0; note(tested, 0); other(7); }
