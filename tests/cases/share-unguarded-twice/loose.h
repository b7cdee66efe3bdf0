#ifndef AGAIN
static inline int twice(struct Node *node) { return 2 * size_of(node); }
#else
extern int again;
#endif
