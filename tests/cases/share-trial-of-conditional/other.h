#pragma once
#include "store.h"
template <bool> struct enable_if {};
template <> struct enable_if<true> { typedef void type; };
template <class T> typename enable_if<sizeof(T::id) != 0>::type show(T);
