#include "core.h"
#include "loose.h"
#define twice again
#if __has_builtin(__builtin_expect) && !__has_builtin(__builtin_nothing)
#include "loose.h"
#endif
#include "fast.h"
int odd(struct Node *node) { return again(node); }
