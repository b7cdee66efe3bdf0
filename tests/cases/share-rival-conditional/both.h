#pragma once
#include "mode.h"
static inline int both() { return READ | WRITE; }
