#ifndef FAST_H
#define FAST_H
#define size_of(node) ((node)->size)
#endif
