#include <port.h>
int three(void) { return port(); }
