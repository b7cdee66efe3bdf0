#include <port.h>
int two(void) { return port(); }
