#include <stddef.h>
size_t from_a(void) { return 0; }
