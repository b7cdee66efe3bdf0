#include "all.h"
int main() { return checkout(Cart{}); }
