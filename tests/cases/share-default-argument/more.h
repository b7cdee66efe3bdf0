#ifndef MORE_H
#define MORE_H
void put(int, int = 0);
#endif
