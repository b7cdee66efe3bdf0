/* Percent-encoding. */
#ifndef REFSCOPE_TEXT_URL_H
#define REFSCOPE_TEXT_URL_H

#include "base/arena.h"
#include "base/buffer.h"

/* Appends `text`, with every byte encoded but ASCII letters, digits and those in `kept`. */
void url_add_escaped(Buffer *out, const char *text, const char *kept);
/* A percent sign without two hexadecimal digits stays as it is. */
const char *url_unescape(Arena *arena, Slice text);

#endif
