#ifndef LARGE_H
#define LARGE_H
struct Large { int size; };
using Item = Large;
#endif
