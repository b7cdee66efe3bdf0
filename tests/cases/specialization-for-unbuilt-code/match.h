#pragma once
template <class T> int constant();
template <> inline int constant<int>() { return 1; }
template <> inline int constant<long>() { return 2; }
template <class T> int match(T) { return constant<T>(); }
