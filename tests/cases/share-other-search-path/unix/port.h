#ifndef UNIX_PORT_H
#define UNIX_PORT_H
static inline int port(void) { return 1; }
#endif
