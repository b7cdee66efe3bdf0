#include "a.h"
int three() { return 1; }
