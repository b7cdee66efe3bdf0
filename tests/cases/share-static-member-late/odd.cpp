#include "a.h"
int odd() { return lib::Box<lib::Item>::value.size; }
