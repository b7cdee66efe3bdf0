/* Seeded random trees, and a way to see all of an index, for tests of the store and the linker. */
#ifndef REFSCOPE_TESTS_SUPPORT_RANDOM_TREE_H
#define REFSCOPE_TESTS_SUPPORT_RANDOM_TREE_H

#include "support/sample.h"

/* Steps `*seed`, and gives a number below `limit`. */
uint32_t random_below(uint64_t *seed, size_t limit);

/* Adds, replaces or removes one of a dozen files, or changes only its facts or its role. */
void random_edit(Sample *sample, uint64_t *seed);

/* Replaces `out` with all that can be read from `folder`/index.db, but for what may tell an updated
 * index from a fresh one: file ids, its size and its checksum. */
bool describe_index(const char *folder, Buffer *out, Error *error);

#endif
