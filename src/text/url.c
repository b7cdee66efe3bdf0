#include "text/url.h"

#include <ctype.h>
#include <stdlib.h>

static bool is_letter_or_digit(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           (byte >= '0' && byte <= '9');
}

void url_add_escaped(Buffer *out, const char *text, const char *kept)
{
    for (; *text; text++) {
        if (is_letter_or_digit(*text) || strchr(kept, *text))
            buffer_add_byte(out, *text);
        else
            buffer_format(out, "%%%02X", (unsigned char)*text);
    }
}

const char *url_unescape(Arena *arena, Slice text)
{
    char *plain = arena_slice(arena, text);
    char *out = plain;
    for (const char *in = plain; *in; out++) {
        bool is_code =
            *in == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2]);
        *out = (char)(is_code ? strtol((char[]){in[1], in[2], '\0'}, NULL, 16) : *in);
        in += is_code ? 3 : 1;
    }
    *out = '\0';
    return plain;
}
