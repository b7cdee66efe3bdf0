#pragma once
#include "small.h"
inline int user() { return mix(char(0)); }
