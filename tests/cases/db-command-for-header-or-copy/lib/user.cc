struct Before { int size; };
#include "lib/outer.h"
