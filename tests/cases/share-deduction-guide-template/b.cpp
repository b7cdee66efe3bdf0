#include "guide.h"
void b() { take(Box(1)); }
