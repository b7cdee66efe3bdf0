#include "api.h"
#include "item.h"
void one(Item *item) { delete item; }
