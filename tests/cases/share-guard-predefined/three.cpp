#include "user.h"
void three() { user(); }
