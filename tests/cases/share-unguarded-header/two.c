#include "core.h"
#include "loose.h"
#include "fast.h"
int two(struct Node *node) { return twice(node) + size_of(node); }
