#include "hw.h"
#include "app.h"
alignas(hw::Port<int>::width) int two;
