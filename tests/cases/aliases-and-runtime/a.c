#define ALIAS(old, new) extern __typeof(old) new __attribute__((alias(#old)))
void early(void) __attribute__((alias("late")));
void late(void) {}
static int store;
ALIAS(store, shown);
static void *choose(void) { return 0; }
void fast(void) __attribute__((ifunc("choose")));
int real_send(int n) { return n; }
#pragma weak send_now = real_send
void *memcpy(void *to, const void *from, unsigned long size) { return to; }
void __stack_chk_fail(void) {}
unsigned long __stack_chk_guard;
long __udivdi3(long a, long b) { return a; }
void __wrap_open(void) {}
void __helper(void) {}
static void _sbrk(void) {}
int fallback(void) { return 0; }
#define WEAK(text) _Pragma(#text)
WEAK(weak hook = fallback)
