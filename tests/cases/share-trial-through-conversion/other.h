#pragma once
#include "store.h"
void show(Name);
