#include "api.h"
void odd(Item *item) { delete item; }
