#ifndef USER_H
#define USER_H
static inline void user() { put(1); }
#endif
