#pragma once
#include "two.h"
ident near(void);
