/* Reads a file's #include lines without a preprocessor, to learn which files it may need. Every
 * branch of an #if counts, and a name that a macro gives is not seen. */
#ifndef REFSCOPE_INDEX_COMPDB_INCLUDE_LINES_H
#define REFSCOPE_INDEX_COMPDB_INCLUDE_LINES_H

#include "base/arena.h"
#include "base/map.h"
#include "base/memory.h"

typedef struct {
    const char *name;
    bool is_quoted;
} IncludeLine;
typedef VECTOR(IncludeLine) IncludeLines;

/* Appends those of the file at `path`. A file that cannot be read has none. False if a
 * macro gives the name in some line, which is then left out. */
bool include_lines_read(const char *path, Arena *arena, IncludeLines *lines);

#endif
