#ifndef TEXT_H
#define TEXT_H
#define QUOTE(x) #x
#define TEXT(x) QUOTE(x)
static inline const char *early(void) { return TEXT(EARLY); }
static inline const char *late(void) { return TEXT(LATE); }
#endif
