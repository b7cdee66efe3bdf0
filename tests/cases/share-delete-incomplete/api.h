#ifndef API_H
#define API_H
struct Item;
#endif
