#pragma once
#include "key.h"
static inline bool user() { return Key() != 1; }
