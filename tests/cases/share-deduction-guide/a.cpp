#include "guide.h"
void a() { take(Box(1)); }
