#include "store.h"
int main() { Store<Late *>().put(); }
