#pragma once
#include "store.h"
template <> struct is_small<Key> : Yes {};
