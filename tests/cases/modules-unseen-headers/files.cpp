module;
#include "host.h"
module files;
const int depth = 2;
int files::count() { return outside() + depth; }
