static inline int twice(int v) { return 2 * v; }
#define twice twice
int user(void) { return twice(1); }
