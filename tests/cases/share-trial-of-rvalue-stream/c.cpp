#include "print.h"
#include "user.h"
void c() {}
