#include "user.h"
int two() { return app::user(); }
