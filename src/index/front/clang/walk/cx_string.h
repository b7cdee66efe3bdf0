/* Turns libclang's strings into C strings. Where ../modules/rename.c gave the compiler another
 * spelling of a name, the true name comes back here. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WALK_CX_STRING_H
#define REFSCOPE_INDEX_FRONT_CLANG_WALK_CX_STRING_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/memory.h"

#include <clang-c/Index.h>

/* Copies a string of libclang's, and disposes of it. */
char *take_string(Arena *arena, CXString string);
/* The same into an empty buffer, for a string that is needed only briefly. */
const char *take_into_buffer(Buffer *buffer, CXString string);

/* A name that the compiler was given in another spelling, which starts with `$` and is as long. */
typedef struct {
    const char *spelling, *name;
} Rename;
typedef VECTOR(Rename) Renames;
/* From now on those two give these their names back. They are borrowed until the next call. */
void restore_names(const Renames *renames);

#endif
