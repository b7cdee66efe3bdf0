#include "store.h"
int main() { Pick<std::is_convertible<Late *, Base *>::value>().put(); }
