#include "text/utf8.h"

#include <stdint.h>

size_t utf8_character_length(Slice text)
{
    static const uint32_t least_of_length[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.data;
    if (text.length == 0)
        return 0;
    if (bytes[0] < 0x80)
        return 1;

    size_t length = 1;
    while (bytes[0] & (0x80U >> length))
        length++;
    if (length < 2 || length > 4 || length > text.length)
        return 0;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least_of_length[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

size_t utf8_character_start(Slice text, size_t at)
{
    if (at >= text.length)
        return text.length;
    for (size_t back = 1; back <= 3 && back <= at; back++)
        if (utf8_character_length(slice_range(text, at - back, text.length)) > back)
            return at - back;
    return at;
}

void utf8_add_repaired(Buffer *out, Slice text)
{
    size_t copied = 0;
    for (size_t at = 0; at < text.length;) {
        size_t length = utf8_character_length(slice_range(text, at, text.length));
        if (!length) {
            buffer_add_slice(out, slice_range(text, copied, at));
            buffer_add_string(out, UTF8_REPLACEMENT);
            copied = at + 1;
        }
        at += length ? length : 1;
    }
    buffer_add_slice(out, slice_range(text, copied, text.length));
}
