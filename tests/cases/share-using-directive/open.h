#ifndef OPEN_H
#define OPEN_H
using namespace exact;
#endif
