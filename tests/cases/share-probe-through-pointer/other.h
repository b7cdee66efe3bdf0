#pragma once
#include "store.h"
struct Late { int id; };
