#include "m.h"
#define UNIT 1
struct box { int size; };
struct bag { int size; };
void report(void) {}
void lonely(void) {}
int one(struct box *b) { return SIZE_OF(b) + WIDE; }
int two(struct bag *b) { return SIZE_OF(b); }
void three(void) {
    OUTER();
    int x = 1, y = 2;
    SWAP(x, y);
}
