#pragma once
#include "key.h"
inline void show() { std::ostringstream() << Key(); }
