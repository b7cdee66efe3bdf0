#pragma once
#include "put.h"
namespace inner {
inline void run() { put(1); }
}
