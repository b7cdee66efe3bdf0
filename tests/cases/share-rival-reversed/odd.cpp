#include "exact.h"
#include "user.h"
