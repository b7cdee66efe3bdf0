#ifndef CORE_H
#define CORE_H
struct Node { int size; };
static inline int size_of(struct Node *node) { return node->size; }
#endif
