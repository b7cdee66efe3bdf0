#include "parts.h"
template <class T> struct Box { friend int open<T>(Box &); };
bool own(Pair &pair) { Logged<Key> key; return pair == pair; }
