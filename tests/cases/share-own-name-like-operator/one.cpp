#include "user.h"
int one() { return app::user(); }
