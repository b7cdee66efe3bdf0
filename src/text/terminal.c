#include "text/terminal.h"

#include "text/utf8.h"

#include <stdio.h>

unsigned terminal_high_control(Slice text)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    if (utf8_starts_with_reordering(text))
        return 0x2000U | (bytes[1] & 0x3FU) << 6 | (bytes[2] & 0x3FU);
    if (text.length >= 2 && bytes[0] == 0xC2 && bytes[1] >= 0x80 && bytes[1] < 0xA0)
        return bytes[1];
    return text.length && bytes[0] == 0x7F ? bytes[0] : 0;
}

/* The length of the character at `at`, or 0 if its first byte must be escaped. */
static size_t printable_length(Slice text, size_t at)
{
    const unsigned char *bytes = (const unsigned char *)text.data + at;
    if ((bytes[0] >= ' ' && bytes[0] <= '~') || bytes[0] == '\t')
        return 1;
    if (bytes[0] < 0x80)
        return 0;
    Slice rest = slice_range(text, at, text.length);
    return terminal_high_control(rest) ? 0 : utf8_character_length(rest);
}

void add_printable(Buffer *out, Slice text)
{
    size_t copied = 0;
    for (size_t at = 0; at < text.length;) {
        size_t length = printable_length(text, at);
        if (length) {
            at += length;
            continue;
        }
        buffer_add_slice(out, slice_range(text, copied, at));
        buffer_format(out, "\\x%02x", (unsigned char)text.data[at]);
        copied = ++at;
    }
    buffer_add_slice(out, slice_range(text, copied, text.length));
}

void terminal_say(const char *format, ...)
{
    Buffer line = {0};
    Buffer safe = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&line, format, arguments);
    va_end(arguments);
    add_printable(&safe, buffer_slice(&line));
    fprintf(stderr, "%s\n", buffer_string(&safe));
    buffer_release(&line);
    buffer_release(&safe);
}
