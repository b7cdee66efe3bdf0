#include "open.h"
#include "exact.h"
