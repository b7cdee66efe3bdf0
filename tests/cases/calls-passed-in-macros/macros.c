typedef void (*hook_fn)(int);
#define READ(x) ({ __typeof__(x) copy = (x); copy; })
#define WRITE(x, value) do { *(volatile __typeof__(x) *)&(x) = (value); } while (0)
#define CALL(x) do { hook_fn now = (x); now(1); } while (0)
#define RUNNER(name) static void name(hook_fn hook) { hook(2); }
static hook_fn upper, lower;
static void up(int n) {} static void down(int n) {} static void fast(int n) {} static void slow(int n) {}
RUNNER(run_fast)
RUNNER(run_slow)
void set(void) { WRITE(upper, up); WRITE(lower, down); run_fast(fast); run_slow(slow); }
void go_up(void) { READ(upper)(0); }
void go_down(void) { hook_fn hook = READ(lower); hook(0); }
void again(void) { CALL(upper); }
static void plain(int n) {}
void at_once(void) { ({ &plain; })(0); }
