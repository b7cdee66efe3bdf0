#define WIDE
enum { SCALE = 1 };
#include "area.h"
