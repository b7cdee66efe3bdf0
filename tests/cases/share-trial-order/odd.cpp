#include "store.h"
#include "show.h"
int main() { Store<int>().put(); }
