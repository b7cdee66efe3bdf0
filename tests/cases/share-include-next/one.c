#include <port.h>
int one(void) { return port(); }
