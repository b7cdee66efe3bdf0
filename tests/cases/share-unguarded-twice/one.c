#include "core.h"
#include "loose.h"
#include "fast.h"
int one(struct Node *node) { return twice(node) + size_of(node); }
