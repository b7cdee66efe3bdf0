#pragma once
#include "core.h"
template <class T, class = void> struct Store : No {};
template <class T> struct Store<T, Void<decltype(show(make<T>()))>> : Yes {};
