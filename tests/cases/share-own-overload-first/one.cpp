#include "user.h"
void one() { user(); }
