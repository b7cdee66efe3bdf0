#include "api.h"
void one() { put(); }
