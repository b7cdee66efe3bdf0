#include "both.h"
#include "flags.h"
