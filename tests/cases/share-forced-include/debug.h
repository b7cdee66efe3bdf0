#ifndef DEBUG_H
#define DEBUG_H
#define DEBUG 1
#endif
