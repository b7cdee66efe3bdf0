#pragma once
template <bool> struct Only {};
template <> struct Only<true> { typedef int type; };
template <class T> typename Only<sizeof(T) == 1>::type mix(T) { return 1; }
