#ifndef PAIR_H
#define PAIR_H
struct Pair { char tag; int value; };
template <int> struct Size {};
inline void take(Size<5>) {}
inline void take(Size<8>) {}
#endif
