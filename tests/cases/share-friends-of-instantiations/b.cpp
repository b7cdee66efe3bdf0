#include "box.h"
void open(Box<char> &) {}
