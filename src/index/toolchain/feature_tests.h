/* The source text that a compiler is asked to preprocess. It defines a macro for each feature test
 * that holds, such as __has_builtin(__builtin_trap). index/job/toolchain.h has their names. */
#ifndef REFSCOPE_INDEX_TOOLCHAIN_FEATURE_TESTS_H
#define REFSCOPE_INDEX_TOOLCHAIN_FEATURE_TESTS_H

#include "base/buffer.h"

void feature_tests_write(Buffer *source);

#endif
