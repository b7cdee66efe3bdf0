#define CALLS_HIDDEN() hidden()
static void dead(void) {}
static void hidden(void) {}
static void windows(void) {}
__attribute__((used)) static void kept(void) {}
__attribute__((constructor)) static void early(void) {}
static void release(int *p) { (void)p; }
int target(void) { return 0; }
int other(void) __attribute__((alias("target")));
static void in_asm(void) {}
__asm__(".long in_asm");
int weak_target(void) { return 0; }
#pragma weak weak_name = weak_target
#define AUTO __attribute__((cleanup(release)))
int main(void) {
    AUTO int held = 0;
#ifdef _WIN32
    windows();
#endif
}
