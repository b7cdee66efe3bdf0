#include "user.h"
#include "print.h"
void b() {}
