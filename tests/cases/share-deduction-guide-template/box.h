#pragma once
template <class T> struct Box { Box(T) {} };
inline void take(Box<int>) {}
inline void take(Box<long>) {}
