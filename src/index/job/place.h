/* A tree's *place* is where its root and its build folders lie on the disk. The same sources give
 * the same facts in any place, so that a cache serves a clone or a second worktree too. To that
 * end the compiler is told to spell __FILE__ as an index path, and keys and manifests hold index
 * paths. The few parses that depend on the place all the same say so in their manifests. */
#ifndef REFSCOPE_INDEX_JOB_PLACE_H
#define REFSCOPE_INDEX_JOB_PLACE_H

#include "facts/tree.h"

/* Never 0. */
uint64_t place_hash(const Tree *tree);

/* Appends the flags by which the compiler keeps the place out of __FILE__ and its like. */
void place_add_flags(const Tree *tree, Arena *arena, Strings *flags);
/* False if no flag can do that, as for a root with "=" in its name. */
bool place_can_be_hidden(const Tree *tree);

/* The index path of an absolute one that need not be normal, and may have links in it. */
const char *place_index_path(const Tree *tree, Arena *arena, const char *path);
/* Extends `hash` by paths, or by flags that may end in one, such that "-I/a/inc" under the root /a
 * counts as "-I/b/inc" does under /b. The value of a macro is no path, and counts as it is. */
uint64_t place_hash_flags(const Tree *tree, uint64_t hash, const char *const *flags, size_t count);
/* Whether a message has the path of the root or of a build folder in it. */
bool place_is_named(const Tree *tree, const char *message);

#endif
