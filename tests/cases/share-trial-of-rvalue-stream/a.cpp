#include "user.h"
#include "print.h"
void a() {}
