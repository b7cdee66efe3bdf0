#define CALLS_SHARED() shared()
void shared(void);
#if 0
void old(void) { shared(); }
#endif
static void windows(void) {}
