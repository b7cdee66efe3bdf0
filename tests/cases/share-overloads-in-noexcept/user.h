#pragma once
#include "own.h"
template <class T> void use(T t) noexcept(noexcept(put(t))) {}
using lib::take;
template <class T> void lend(T t) noexcept(noexcept(take(t))) {}
