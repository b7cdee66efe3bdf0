#include "base/url.h"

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
