#include "api.h"
#include "item.h"
void three(Item *item) { delete item; }
