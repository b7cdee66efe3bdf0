#ifndef SIZE_H
#define SIZE_H
#define SIZE 4
#endif
