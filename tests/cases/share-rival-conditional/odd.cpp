#include "flags.h"
#include "both.h"
