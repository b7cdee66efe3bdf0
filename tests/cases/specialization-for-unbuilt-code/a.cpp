#include "all.h"
template <class T> static int own() { return 0; }
template <> int own<char>() { return 1; }
int main() { return match(1) + own<int>(); }
