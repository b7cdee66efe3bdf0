#include "api.h"
using namespace exact;
#include "user.h"
void odd() { user(); }
