#ifndef API_H
#define API_H
inline void put() {}
inline void get() {}
#endif
