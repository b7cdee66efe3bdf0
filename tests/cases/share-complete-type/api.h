#ifndef API_H
#define API_H
struct Base {};
struct Derived;
inline void take(void *) {}
inline void take(Base *) {}
#endif
