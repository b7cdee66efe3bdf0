#include "pages/parts/escape.h"

#include "text/url.h"
#include "text/utf8.h"

enum { DELETE = 0x7F };

typedef enum { IN_MARKUP, IN_TEXT, IN_ATTRIBUTE } Context;

static const char *entity_of(char byte, Context context)
{
    if (context == IN_MARKUP)
        return NULL;
    switch (byte) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return context == IN_ATTRIBUTE ? "&quot;" : NULL;
    case '\'':
        return context == IN_ATTRIBUTE ? "&#39;" : NULL;
    default:
        return NULL;
    }
}

static bool is_control(char byte)
{
    return ((unsigned char)byte < ' ' && byte != '\t' && byte != '\n') || byte == DELETE;
}

/* The bytes of the character at `at` if it may stand as it is, else 0. */
static size_t harmless_length(Slice text, size_t at, Context context)
{
    char byte = text.data[at];
    if ((unsigned char)byte > DELETE) {
        Slice rest = slice_range(text, at, text.length);
        return utf8_starts_with_reordering(rest) ? 0 : utf8_character_length(rest);
    }
    return is_control(byte) || entity_of(byte, context) ? 0 : 1;
}

static void add_substitute(Buffer *out, char byte, Context context)
{
    const char *entity = entity_of(byte, context);
    if (entity) {
        buffer_add_string(out, entity);
    } else if (is_control(byte)) {
        /* The pictures run from U+2400 in the controls' order; that of delete is U+2421. */
        unsigned char picture[] = {0xE2, 0x90,
                                   byte == DELETE ? 0xA1 : (unsigned char)(0x80 + byte)};
        buffer_add(out, picture, sizeof picture);
    } else {
        buffer_add_string(out, UTF8_REPLACEMENT);
    }
}

static void escape_html(Buffer *out, Slice text, Context context)
{
    size_t written = 0;
    for (size_t at = 0; at < text.length;) {
        size_t length = harmless_length(text, at, context);
        at += length;
        if (length == 0) {
            buffer_add_slice(out, slice_range(text, written, at));
            add_substitute(out, text.data[at], context);
            written = ++at;
        }
    }
    buffer_add_slice(out, slice_range(text, written, text.length));
}

void escape_html_text(Buffer *out, Slice text)
{
    escape_html(out, text, IN_TEXT);
}

void escape_html_attribute(Buffer *out, Slice text)
{
    escape_html(out, text, IN_ATTRIBUTE);
}

void escape_html_controls(Buffer *out, Slice markup)
{
    escape_html(out, markup, IN_MARKUP);
}

void escape_url_path(Buffer *out, const char *path)
{
    url_add_escaped(out, path, "/-._~@+");
}

void escape_url_argument(Buffer *out, const char *value)
{
    url_add_escaped(out, value, "-._~:");
}
