#pragma once
#include "store.h"
struct Late : Base {};
