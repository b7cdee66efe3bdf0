#pragma once
#include "key.h"
bool operator==(int, Key);
