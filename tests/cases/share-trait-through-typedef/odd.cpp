#include "store.h"
int main() { Store<int>().put(); }
