#include "two.h"
#include "near.h"
#include "all.h"
