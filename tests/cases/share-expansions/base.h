#ifndef BASE_H
#define BASE_H
#define cold __attribute__((__cold__))
#define HELPER static inline cold
#define QUOTE(x) #x
#define ASSEMBLE(x) __asm__("# " QUOTE(x))
#define JOIN(a, b) a##b
#define UNIQUE(a, b) JOIN(a, b)
int puts(const char *);
#endif
