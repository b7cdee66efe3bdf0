#include "box.h"
void c() { take(Box(1)); }
