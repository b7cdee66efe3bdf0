#include "info.h"
Range<Pointers> *more();
