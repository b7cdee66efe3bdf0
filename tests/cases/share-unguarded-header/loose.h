static inline int twice(struct Node *node) { return 2 * size_of(node); }
#ifndef size_of
int slow(void);
#endif
