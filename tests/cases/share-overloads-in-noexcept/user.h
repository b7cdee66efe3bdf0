#pragma once
#include "own.h"
template <class T> void use(T t) noexcept(noexcept(put(t)));
