#ifndef BARE_PORT_H
#define BARE_PORT_H
static inline int port(void) { return 2; }
#endif
