#ifndef USER_H
#define USER_H
int plain(void);
#ifdef DEBUG
static inline int more(void) { return plain(); }
#endif
#endif
