static void put(int) {}
#include "user.h"
void odd() { user(); }
