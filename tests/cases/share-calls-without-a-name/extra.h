#pragma once
#include "parts.h"
struct Extra { ~Extra() {} };
inline bool idle(Idle a) { Logged<Extra> extra; return a == a; }
