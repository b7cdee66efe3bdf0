#define ONE 1
#define TWICE(x) ((x) + ONE)
#ifdef ONE
int wanted = TWICE (2);
#endif
　#define　LATE ONE
int late = LATE;
static int helper (void) { return wanted; }
int (*pointer)(void) = helper;
