#pragma once
#include "key.h"
template <class = void> std::ostream &operator<<(std::ostream &out, const Key &) { return out; }
