/* Telling UTF-8 from other bytes, for output formats that can hold nothing else. */
#ifndef REFSCOPE_TEXT_UTF8_H
#define REFSCOPE_TEXT_UTF8_H

#include "base/buffer.h"

/* U+FFFD, which stands for each byte that is not UTF-8. */
#define UTF8_REPLACEMENT "\xEF\xBF\xBD"

/* The length of the byte order mark that starts `text`, or 0. */
static inline size_t utf8_mark_length(Slice text)
{
    static const char mark[] = "\xEF\xBB\xBF";
    return slice_starts_with(text, mark) ? strlen(mark) : 0;
}

/* The bytes of the character that starts `text`. It is 0 if `text` is empty, or starts with a
 * stray byte, a cut or overlong sequence, a surrogate, or a number past U+10FFFF. */
size_t utf8_character_length(Slice text);
/* The start of the character that has the byte `at`, or the end of `text` if `at` is past it. */
size_t utf8_character_start(Slice text, size_t at);
/* Whether `text` starts with an embedding, an override or an isolate of bidirectional text, or the
 * end of one. They are invisible, and make what follows read in another order. */
static inline bool utf8_starts_with_reordering(Slice text)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    return text.length >= 3 && bytes[0] == 0xE2 &&
           ((bytes[1] == 0x80 && bytes[2] >= 0xAA && bytes[2] <= 0xAE) ||
            (bytes[1] == 0x81 && bytes[2] >= 0xA6 && bytes[2] <= 0xA9));
}
/* Appends `text` as valid UTF-8. */
void utf8_add_repaired(Buffer *out, Slice text);

#endif
