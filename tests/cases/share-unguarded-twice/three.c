#include "core.h"
#include "fast.h"
int three(struct Node *node) { return size_of(node); }
