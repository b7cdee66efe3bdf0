typedef void (*hook_fn)(void);
static void knock(void) {} static void ring(void) {} static void even(void) {} static void odd(void) {}
static void walk(hook_fn visit, int n)
{
    visit();
    if (n) walk(visit, n - 1);
}
void at_door(void) { walk(knock, 3); }
void at_gate(void) { walk(ring, 3); }
static void take_turns(hook_fn now, hook_fn next) { now(); take_turns(next, now); }
void play(void) { take_turns(even, odd); }

static _Atomic(hook_fn) guarded;
static hook_fn shared, table[4];
static void (*any)(void);
static void locked(void) {} static void raced(void) {} static void indexed(void) {}
static void needs_two(int a, int b) {}
void set(int i)
{
    guarded = locked;
    __atomic_store_n(&shared, raced, 0);
    *(table + i) = indexed;
    any = (void (*)(void))needs_two;
}
void run_guarded(void) { hook_fn now = guarded; now(); }
void run_shared(void) { shared(); any(); }
void run_last(hook_fn *unused) { (*(table + 4 - 1))(); }
