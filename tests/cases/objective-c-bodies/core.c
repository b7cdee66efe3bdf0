#include "core.h"
int core_draw(int n) { return n; }
int core_count(void) { return 0; }
void core_tick(int n) {}
int core_spare(void) { return 0; }
