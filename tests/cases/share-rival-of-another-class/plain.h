#pragma once
#include "emit.h"
inline void emit(const char *) {}
