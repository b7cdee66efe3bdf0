#ifndef USER_H
#define USER_H
#include "log.h"
static inline void user() { note(1); }
#endif
