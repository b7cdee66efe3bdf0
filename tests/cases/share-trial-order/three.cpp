#include "show.h"
#include "store.h"
