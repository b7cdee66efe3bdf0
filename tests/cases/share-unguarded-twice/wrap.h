#ifndef WRAP_H
#define WRAP_H
#define AGAIN
#include "loose.h"
#endif
