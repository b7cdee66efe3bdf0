#include "text.h"
#define slot_1 7
#include "both.h"
