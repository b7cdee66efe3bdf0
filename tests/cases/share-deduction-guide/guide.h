#pragma once
#include "box.h"
Box(int) -> Box<long>;
