#include "other.h"
#include "user.h"
