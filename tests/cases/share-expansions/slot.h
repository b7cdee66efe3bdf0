#ifndef SLOT_H
#define SLOT_H
#define SLOT 7
int UNIQUE(slot_, __COUNTER__);
#endif
