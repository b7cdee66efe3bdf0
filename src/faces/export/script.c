#include "faces/export/script.h"

#include "base/memory.h"
#include "questions/json_value.h"

#include <zlib.h>

void script_add_string(Buffer *json, Slice text)
{
    value_emit(json, slice_value(text));
}

void script_add_comma(Buffer *json)
{
    if (json->length > 0 && !strchr("[{", json->data[json->length - 1]))
        buffer_add_byte(json, ',');
}

void script_add_member(Buffer *json, const char *key, const char *text)
{
    if (!text || !*text)
        return;
    script_add_comma(json);
    buffer_format(json, "\"%s\":", key);
    script_add_string(json, slice_of(text));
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
    if (compress(deflated, &length, (const Bytef *)json.data, json.length) != Z_OK)
        memory_exhausted();
    buffer_format(out, "refscopeData(\"%s\",\"", name);
    add_base64(out, deflated, length);
    buffer_add_string(out, "\");\n");
    free(deflated);
}
