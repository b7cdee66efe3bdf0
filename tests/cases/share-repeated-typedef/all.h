#pragma once
#include "one.h"
#include "two.h"
#include "three.h"
ident all(void);
