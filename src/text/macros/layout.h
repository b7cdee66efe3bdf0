/* Writes tokens as text for people to read. Only white space is added, so the text lexes as the
 * same tokens again. */
#ifndef REFSCOPE_TEXT_MACROS_LAYOUT_H
#define REFSCOPE_TEXT_MACROS_LAYOUT_H

#include "text/macros/expander.h"

/* On one line, with a space where the tokens had one. It stops before the token that would take it
 * past `most_bytes`, and gives how many it wrote. */
size_t layout_line(const PpToken *tokens, size_t count, size_t most_bytes, Buffer *out);

/* With a line for each statement, blocks indented, and long lines wrapped. No line end follows the
 * last line. */
void layout_code(const PpToken *tokens, size_t count, Buffer *out);

#endif
