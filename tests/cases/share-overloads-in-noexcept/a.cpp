#include "user.h"
#include "other.h"
