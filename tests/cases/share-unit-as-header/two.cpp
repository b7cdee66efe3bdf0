#include "odd.cpp"
void two() { odd(); }
