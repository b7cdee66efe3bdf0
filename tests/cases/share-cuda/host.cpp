#include "grid.h"
int blocks_for(int n) { return n / 32 + 1; }
int on_host(int n) { return n; }
int spare(int n) { return n; }
