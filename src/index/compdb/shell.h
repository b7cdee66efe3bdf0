/* Splits a command line into words as a POSIX shell does, but expands and runs nothing. */
#ifndef REFSCOPE_INDEX_COMPDB_SHELL_H
#define REFSCOPE_INDEX_COMPDB_SHELL_H

#include "base/arena.h"
#include "base/memory.h"
#include "text/utf8.h"

/* Appends the words, which live in `arena`. False if a quotation mark is never closed. */
bool shell_split(Arena *arena, Slice line, Strings *words);

/* Editors on Windows put one before the text of any file. */
static inline Slice skip_byte_order_mark(Slice text)
{
    return slice_range(text, utf8_mark_length(text), text.length);
}

#endif
