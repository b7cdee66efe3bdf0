#include "odd.cpp"
void one() { odd(); }
