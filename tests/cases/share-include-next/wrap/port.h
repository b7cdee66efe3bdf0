#ifndef WRAP_PORT_H
#define WRAP_PORT_H
#include_next <port.h>
#endif
