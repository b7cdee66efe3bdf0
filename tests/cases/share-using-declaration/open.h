#ifndef OPEN_H
#define OPEN_H
using exact::put;
#endif
