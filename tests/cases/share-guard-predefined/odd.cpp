#define LOG_H
static void note(long) {}
#include "user.h"
void odd() { user(); }
