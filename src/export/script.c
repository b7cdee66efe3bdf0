#include "export/script.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <assert.h>
#include <zlib.h>

/* The bytes of the character at `at` if it may stand in a string as it is, else 0. */
static size_t harmless_length(Slice text, size_t at)
{
    unsigned char byte = (unsigned char)text.data[at];
    if (byte >= 0x80)
        return utf8_character_length(slice_range(text, at, text.length));
    return byte >= ' ' && byte != '"' && byte != '\\';
}

static void add_substitute(Buffer *json, unsigned char byte)
{
    if (byte >= 0x80)
        buffer_add_string(json, UTF8_REPLACEMENT);
    else if (byte == '\t')
        buffer_add_string(json, "\\t");
    else if (byte < ' ')
        buffer_format(json, "\\u%04x", byte);
    else
        buffer_format(json, "\\%c", byte);
}

void script_add_string(Buffer *json, Slice text)
{
    buffer_add_byte(json, '"');
    size_t written = 0;
    for (size_t at = 0; at < text.length;) {
        size_t length = harmless_length(text, at);
        at += length;
        if (length == 0) {
            buffer_add_slice(json, slice_range(text, written, at));
            add_substitute(json, (unsigned char)text.data[at]);
            written = ++at;
        }
    }
    buffer_add_slice(json, slice_range(text, written, text.length));
    buffer_add_byte(json, '"');
}

void script_add_comma(Buffer *json)
{
    if (json->length > 0 && !strchr("[{", json->data[json->length - 1]))
        buffer_add_byte(json, ',');
}

static void add_base64(Buffer *out, const unsigned char *bytes, size_t length)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < length; at += 3) {
        size_t count = MIN(length - at, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)bytes[at + i] << (16 - (8 * i));
        char group[] = "====";
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[(bits >> (18 - (6 * i))) & 0x3F];
        buffer_add(out, group, strlen("===="));
    }
}

void script_pack(Buffer *out, const char *name, Slice json)
{
    uLongf length = compressBound(json.length);
    unsigned char *deflated = memory_resize(NULL, length, 1);
    int outcome = compress(deflated, &length, (const Bytef *)json.data, json.length);
    assert(outcome == Z_OK);
    buffer_format(out, "refscopeData(\"%s\",\"", name);
    add_base64(out, deflated, length);
    buffer_add_string(out, "\");\n");
    free(deflated);
}
