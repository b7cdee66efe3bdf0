#include "user.h"
int three() { return app::user(); }
