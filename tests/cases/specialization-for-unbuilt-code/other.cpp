#include "all.h"
#include <absent.h>
int other(absent::Long value) { return match(value); }
