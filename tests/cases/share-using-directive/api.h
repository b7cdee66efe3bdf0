#ifndef API_H
#define API_H
inline void put(long) {}
namespace exact { inline void put(int) {} }
#endif
