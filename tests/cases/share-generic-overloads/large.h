#pragma once
#include "small.h"
template <class T> typename Only<sizeof(T) != 1>::type mix(const T &) { return 2; }
