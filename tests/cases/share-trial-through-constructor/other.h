#pragma once
#include "store.h"
void show(Out &, Name);
