#ifndef USER_H
#define USER_H
#include <port.h>
static inline int user(void) { return port(); }
#endif
