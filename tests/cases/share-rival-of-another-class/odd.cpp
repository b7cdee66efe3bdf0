#include "plain.h"
#include "banner.h"
int main() { banner(); }
