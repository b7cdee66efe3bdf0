/* The *shape* of a function's type: enough of it, in 64 bits, to tell whether a function could be
 * called through a pointer that was cast to another. 0 is a shape that fits every other.
 *
 * The lowest byte has the count of parameters plus one, and above that whether there is a result.
 * Each further byte stands for a parameter, as far as they reach. */
#ifndef REFSCOPE_FACTS_SHAPE_H
#define REFSCOPE_FACTS_SHAPE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    SHAPE_PARAMETERS = 7,
    SHAPE_HAS_RESULT = 0x80,
    /* In a parameter's byte. The other bits are a hash of its type, and 0 for `void *`. */
    SHAPE_POINTER = 0x80,
};

/* `void *` fits any pointer, and a result may be ignored. */
static inline bool shapes_fit(uint64_t function, uint64_t call)
{
    if (!function || !call)
        return true;
    bool fits = (uint8_t)function == (uint8_t)call ||
                (uint8_t)function == (uint8_t)(call | SHAPE_HAS_RESULT);
    for (unsigned i = 1; i <= SHAPE_PARAMETERS; i++) {
        uint8_t one = (uint8_t)(function >> (8 * i));
        uint8_t other = (uint8_t)(call >> (8 * i));
        fits &= one == other ||
                ((one & other & SHAPE_POINTER) && (one == SHAPE_POINTER || other == SHAPE_POINTER));
    }
    return fits;
}

#endif
