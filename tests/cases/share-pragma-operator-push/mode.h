#ifndef MODE_H
#define MODE_H
#define MODE 1
int mode(void);
#endif
