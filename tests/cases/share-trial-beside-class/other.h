#pragma once
#include "store.h"
struct Late {};
void show(Late *);
