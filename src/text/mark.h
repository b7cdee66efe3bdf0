/* Finds a line again after its text was edited, without the old text.
 *
 * A *mark* holds two hashes: of the shortest run of lines that ends with the line and that the text
 * has only once, and of the shortest such run that starts with it. So `return 0;` is known by the
 * lines around it, and an edit on one side does no harm. Blanks do not count. */
#ifndef REFSCOPE_TEXT_MARK_H
#define REFSCOPE_TEXT_MARK_H

#include "base/arena.h"

#include <stdint.h>

/* It has only hexadecimal digits and dots. Lines count from 1, and `line` is one of the text's. */
const char *mark_make(Arena *arena, Slice text, uint32_t line);
/* 0 unless just one line fits. `mark` may be any text. */
uint32_t mark_find(Slice text, const char *mark);

#endif
