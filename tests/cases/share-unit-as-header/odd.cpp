#pragma once
#include "api.h"
inline void odd() { get(); }
#ifdef NEVER
int never;
#endif
