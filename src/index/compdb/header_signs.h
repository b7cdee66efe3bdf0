/* A header's name seldom tells its language: a .h may be C, C++, Objective-C or CUDA. This looks
 * for signs in its text. */
#ifndef REFSCOPE_INDEX_COMPDB_HEADER_SIGNS_H
#define REFSCOPE_INDEX_COMPDB_HEADER_SIGNS_H

#include "index/compdb/unit.h"

#include <stdbool.h>

typedef struct {
    /* It says `class X`, `namespace X`, `template <` or `std::` before any `__cplusplus`, which a
     * header for both C and C++ tests first. */
    bool needs_cxx;
    Superset superset; /* by words such as `@interface` and `__global__` */
} HeaderSigns;

/* It reads only as far as it must for what is sought. A file that cannot be read has no signs. */
HeaderSigns header_signs_read(const char *path, bool seeks_cxx, bool seeks_superset);

#endif
