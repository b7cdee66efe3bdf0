#ifndef SPECIAL_H
#define SPECIAL_H
template <class T> struct Traits<T *> { static int size() { return 2; } };
#endif
