#ifndef LOW_H
#define LOW_H
#ifndef DEPTH
#define DEPTH 3
#endif
int low(void);
#endif
