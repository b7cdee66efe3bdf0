#ifndef TEXT_H
#define TEXT_H
#define QUOTE(x) #x
#define TEXT(x) QUOTE(x)
static inline void early(void) { __asm__(TEXT(EARLY)); }
static inline void late(void) { __asm__(TEXT(LATE)); }
#endif
