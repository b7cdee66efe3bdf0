#pragma once
#include "base.h"
int more(void);
