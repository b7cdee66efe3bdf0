#pragma once
#include "info.h"
extern Info<int *> made;
inline int size() { return sizeof made; }
