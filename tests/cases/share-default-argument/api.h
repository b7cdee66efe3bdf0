#ifndef API_H
#define API_H
inline void put(long) {}
inline void put(int, int) {}
#endif
