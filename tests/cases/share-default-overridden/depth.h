#ifndef DEPTH_H
#define DEPTH_H
#ifndef DEPTH
#define DEPTH 3
#endif
int depth(void);
#endif
