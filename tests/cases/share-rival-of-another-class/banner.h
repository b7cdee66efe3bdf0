#pragma once
#include "emit.h"
static inline void banner() { emit("hi"); }
