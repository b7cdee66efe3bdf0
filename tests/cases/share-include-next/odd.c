#include <port.h>
int odd(void) { return port(); }
