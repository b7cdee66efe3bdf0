namespace app { const int operators = 2; }
#include "user.h"
int odd() { return app::user(); }
