/* Text that must stay text where another program renders it as Markdown. */
#ifndef REFSCOPE_TEXT_MARKDOWN_H
#define REFSCOPE_TEXT_MARKDOWN_H

#include "base/buffer.h"

/* Appends a block of code, whose fence is longer than any run of backticks in it. */
void markdown_add_code(Buffer *out, const char *language, const char *text);
/* Appends prose, with a backslash before whatever could start a tag, a link, code or emphasis. */
void markdown_add_prose(Buffer *out, const char *text);

#endif
