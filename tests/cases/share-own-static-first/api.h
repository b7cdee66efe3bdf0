#ifndef API_H
#define API_H
int hook(void);
static inline int twice(void) { return 2 * hook(); }
#endif
