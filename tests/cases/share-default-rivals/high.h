#ifndef HIGH_H
#define HIGH_H
#ifndef DEPTH
#define DEPTH 9
#endif
int high(void);
#endif
