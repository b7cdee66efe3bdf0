#ifndef SMALL_H
#define SMALL_H
struct Small { int size; };
using Item = Small;
#endif
