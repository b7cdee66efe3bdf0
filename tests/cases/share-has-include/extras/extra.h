#ifndef EXTRAS_EXTRA_H
#define EXTRAS_EXTRA_H
int extra(void);
#endif
