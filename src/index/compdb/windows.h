/* Command lines and paths as Windows spells them. */
#ifndef REFSCOPE_INDEX_COMPDB_WINDOWS_H
#define REFSCOPE_INDEX_COMPDB_WINDOWS_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/memory.h"

/* Whether the path starts with a drive or a server, as `C:\src` and `\\host\src` do. */
bool windows_is_absolute(const char *path);

/* Whether the name ends in .exe. */
bool windows_is_program(const char *name);

/* With slashes for backslashes. `c:\src` becomes "/C:/src", which is absolute here too. */
const char *windows_path(Arena *arena, const char *path);

/* Appends the words, which live in `arena`, as Microsoft's C library splits a command line. A
 * backslash is special only before a quotation mark, and the end of a line closes a quotation. */
void windows_split(Arena *arena, Slice line, Strings *words);

/* Makes UTF-8 of text that starts with UTF-16's byte order mark, as MSBuild's response files do.
 * Any other text is left as it is. */
void windows_decode(Buffer *text);

#endif
