namespace app { const int limit = 2; }
#include "user.h"
int odd() { return app::user(); }
