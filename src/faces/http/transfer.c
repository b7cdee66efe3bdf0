#include "faces/http/transfer.h"

#include "base/hash.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    SHORTEST_COMPRESSED = 512,
    LEVEL = 3, /* Higher ones take twice as long, for a tenth less. */
    GZIP_WINDOW = 16 + MAX_WBITS,
    MEMORY_LEVEL = 8,
};

EntityTag entity_tag_of(Slice body)
{
    EntityTag tag;
    snprintf(tag.text, sizeof tag.text, "W/\"%016" PRIx64 "\"", hash_slice(body));
    return tag;
}

bool entity_tag_matches(const EntityTag *tag, const char *if_none_match)
{
    return if_none_match &&
           (string_equal(if_none_match, "*") || strstr(if_none_match, tag->text + strlen("W/")));
}

/* Whether the `;q=` of one item of the list, if it has one, is above zero. */
static bool is_wanted(const char *item, size_t length)
{
    const char *equals = memchr(item, '=', length);
    return !equals || strtod(equals + 1, NULL) > 0;
}

bool accepts_gzip(const char *accept_encoding)
{
    bool takes_any = false;
    for (const char *item = accept_encoding; item && *(item += strspn(item, ", \t"));) {
        size_t length = strcspn(item, ",");
        size_t name_length = strcspn(item, ",; \t");
        if (name_length == strlen("gzip") && strncasecmp(item, "gzip", name_length) == 0)
            return is_wanted(item, length);
        if (name_length == 1 && *item == '*')
            takes_any = is_wanted(item, length);
        item += length;
    }
    return takes_any;
}

bool gzip_in_place(Buffer *body)
{
    z_stream stream = {.next_in = (const Bytef *)body->data, .avail_in = (uInt)body->length};
    if (body->length < SHORTEST_COMPRESSED || body->length > UINT_MAX ||
        deflateInit2(&stream, LEVEL, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) !=
            Z_OK)
        return false;
    Buffer packed = {0};
    stream.next_out = (Bytef *)buffer_reserve(&packed, body->length);
    stream.avail_out = stream.avail_in;
    bool fits = deflate(&stream, Z_FINISH) == Z_STREAM_END;
    buffer_set_length(&packed, stream.total_out);
    deflateEnd(&stream);
    buffer_release(fits ? body : &packed);
    if (fits)
        *body = packed;
    return fits;
}
