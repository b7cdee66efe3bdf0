#ifndef BOTH_H
#define BOTH_H
static inline int both(void) { return BOTH(slot_1); }
#endif
