#include "api.h"
#include "item.h"
void two(Item *item) { delete item; }
