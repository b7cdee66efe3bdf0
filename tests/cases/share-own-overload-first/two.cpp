#include "user.h"
void two() { user(); }
