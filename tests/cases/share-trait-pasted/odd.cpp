#include "store.h"
int main() { Store<Key>().put(); }
