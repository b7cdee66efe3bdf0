#include "core.h"
#include "loose.h"
#include "wrap.h"
int odd(struct Node *node) { return twice(node); }
