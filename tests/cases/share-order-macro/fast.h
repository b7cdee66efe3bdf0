#ifndef FAST_H
#define FAST_H
#define FAST 1
#endif
