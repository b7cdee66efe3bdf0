/* The globs of --exclude. What a user types depends on the working folder and on what is on disk,
 * so it is first made canonical. A canonical glob means the same in any later run:
 *
 *   - It is matched against a whole index path, or a folder above it. So "lib" is the root's lib,
 *     "@build/gen" lies in a build folder, and "/opt/sdk" lies outside the tree.
 *   - A star matches slashes too, and two stars as a whole part also stand for no folder at all.
 *
 * Store and compare only canonical globs, and never make one canonical a second time. */
#ifndef REFSCOPE_INDEX_COMPDB_EXCLUDE_H
#define REFSCOPE_INDEX_COMPDB_EXCLUDE_H

#include "facts/tree.h"

/* Appends the canonical globs that `typed` stands for, unless `globs` has them. A form with two
 * readings gives both, so that neither leaks: in the folder lib, "gen/keys" is "gen/keys" and
 * "lib/gen/keys". `working_folder` is absolute. The strings live in `arena`. */
void exclude_make_canonical(const char *typed, const char *working_folder, const Tree *tree,
                            Arena *arena, Strings *globs);

/* Whether an index path, or a folder above it, matches one of the canonical globs. */
bool files_excluded(const Strings *globs, const char *index_path);

#endif
