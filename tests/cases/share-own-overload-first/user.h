#ifndef USER_H
#define USER_H
inline void put(long) {}
static inline void user() { put(1); }
#endif
