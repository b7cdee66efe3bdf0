#ifndef USER_H
#define USER_H
int plain(void);
#if __has_include(<extra.h>)
static inline int more(void) { return plain(); }
#endif
#endif
