#pragma once
#include "key.h"
int operator<=>(Key, int);
