#include "box.h"
void open(Box<int> &) {}
void open(const Box<int> &) {}
void fill(Box<int> *, const int &) {}
void fill(Box<int> *, const char &) {}
