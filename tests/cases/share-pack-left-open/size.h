#ifndef SIZE_H
#define SIZE_H
template <int> struct Size {};
inline void take(Size<5>) {}
inline void take(Size<8>) {}
#endif
