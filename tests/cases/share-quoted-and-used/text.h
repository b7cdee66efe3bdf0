#ifndef TEXT_H
#define TEXT_H
#define QUOTE(x) #x
#define BOTH(x) (QUOTE(x)[0] + x)
#define JOIN(x, y) x##y
#define PICK(x) JOIN(slot_, x)
enum { slot_1, slot_SIDE };
static inline int pick(void) { return PICK(SIDE); }
#endif
