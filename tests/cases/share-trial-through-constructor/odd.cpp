#include "store.h"
int main() { Store<const char *>().put(); }
