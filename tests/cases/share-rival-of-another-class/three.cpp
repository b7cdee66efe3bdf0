#include "banner.h"
#include "plain.h"
