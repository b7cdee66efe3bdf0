#ifndef CLEAN_H
#define CLEAN_H
#undef MODE
int clean(void);
#endif
