#include "api.h"
void two() { put(); }
