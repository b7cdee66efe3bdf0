#include "store.h"
int main() { Store<Key> store; store.put(); }
