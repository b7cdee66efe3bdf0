#ifndef USER_H
#define USER_H
enum { LEVEL_NET, loud };
#define LEVEL(part) LEVEL_##part
static inline int level(void) { return LEVEL(NET); }
#endif
