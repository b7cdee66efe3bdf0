#include "user.h"
#include "exact.h"
