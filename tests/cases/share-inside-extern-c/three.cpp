#include "api.h"
int three() { return api(1); }
