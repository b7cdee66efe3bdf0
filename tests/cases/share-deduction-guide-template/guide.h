#pragma once
#include "box.h"
template <class T> Box(T) -> Box<long>;
