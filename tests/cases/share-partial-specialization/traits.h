#ifndef TRAITS_H
#define TRAITS_H
template <class T> struct Traits { static int size() { return 1; } };
#endif
