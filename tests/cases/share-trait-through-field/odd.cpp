#include "store.h"
int main() { Store<Row>().put(); }
