#pragma once
#include "store.h"
bool operator==(Key, int);
