/* The table of front ends. The driver knows them only from here. */
#ifndef REFSCOPE_FRONT_FRONT_ENDS_H
#define REFSCOPE_FRONT_FRONT_ENDS_H

#include "index/front/host/front_end.h"

/* Counts from 0, in the order in which they run, and gives NULL after the last. */
const FrontEnd *front_end_at(size_t nth);

#endif
