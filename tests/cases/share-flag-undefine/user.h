#ifndef USER_H
#define USER_H
int plain(void);
#if !defined __VERSION__ && !defined DEBUG
static inline int more(void) { return plain(); }
#endif
#endif
