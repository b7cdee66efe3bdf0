#ifndef USER_H
#define USER_H
inline int size_of(Item item) { return item.size; }
#endif
