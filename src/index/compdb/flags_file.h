/* Reads a compile_flags.txt. Its own rule is one argument on each line, without quoting, but people
 * also write it as they write a command line. Both are understood. */
#ifndef REFSCOPE_INDEX_COMPDB_FLAGS_FILE_H
#define REFSCOPE_INDEX_COMPDB_FLAGS_FILE_H

#include "base/arena.h"
#include "base/memory.h"

/* Appends the arguments, which live in `arena`. Relative paths start at `folder`. */
void flags_file_split(Arena *arena, Slice text, const char *folder, Strings *arguments);

#endif
