/* Finds the word that a mistyped one most likely meant. */
#ifndef REFSCOPE_TEXT_NEAREST_H
#define REFSCOPE_TEXT_NEAREST_H

#include "base/slice.h"

/* Set `typed`, and zero the rest. */
typedef struct {
    Slice typed;
    const char *best; /* borrowed; NULL while no candidate is near enough */
    size_t distance;
} Nearest;

/* Case is ignored, and two letters swapped are one fault. Among equals the first stays. */
void nearest_offer(Nearest *nearest, const char *candidate);

#endif
