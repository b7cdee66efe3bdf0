#ifndef USER_H
#define USER_H
static inline int size(void) { return SIZE; }
#endif
