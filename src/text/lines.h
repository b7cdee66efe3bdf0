/* Physical lines. One ends with LF, CRLF, a lone CR or the text; an empty text has none. */
#ifndef REFSCOPE_TEXT_LINES_H
#define REFSCOPE_TEXT_LINES_H

#include "base/memory.h"
#include "base/slice.h"

/* Replaces `starts` with the offset of every line, and after those the length of the text. */
void lines_find(Slice text, Numbers *starts);
/* The index in `starts` of the last one that is not above `offset`: its line, counted from 0. */
uint32_t lines_index_of(const Numbers *starts, uint32_t offset);
/* A line without its end. It is empty past the last. */
Slice lines_bare_text(Slice text, const Numbers *starts, uint32_t index);
/* The same, and the first without a byte order mark. */
Slice lines_text(Slice text, const Numbers *starts, uint32_t index);

#endif
