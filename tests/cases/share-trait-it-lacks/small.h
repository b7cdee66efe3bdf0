#pragma once
#include "store.h"
template <> struct is_small<Key> { static const bool value = true; };
