#include "../clock.h"
int main() { return now() - now() + 1_s; }
