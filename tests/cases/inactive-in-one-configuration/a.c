#define LATER() SOME_HELPER
#ifdef FAST
int speed(void) { return 2; }
#else
int speed(void) { return 1; }
#endif
static int only_fast(void) { return 0; }
static int neither(void) { return 0; }
#define ONLY_NEITHER 1
int run(void) {
#if defined FAST
    only_fast();
#elif defined NEVER
    neither(); return ONLY_NEITHER;
#endif
    return speed();
}
