#include <stddef.h>
#ifdef __arm__
size_t bare(void) { return 0; }
#endif
