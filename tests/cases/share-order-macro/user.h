#ifndef USER_H
#define USER_H
int quick(void);
int slow(void);
#if FAST
#define run quick
#else
#define run slow
#endif
#endif
