/* `=` and two hexadecimal digits stand for a byte, so `=` and anything else is free to mean what no
 * path can: a window, a shortened name, or the files outside the tree. */
#include "faces/export/names.h"

#include "base/hash.h"
#include "base/path.h"

#include <ctype.h>
#include <inttypes.h>

/* File systems allow 255 bytes, which must also hold a hash, a window and ".html". */
enum { LONGEST_PART = 200 };

static bool is_plain(Slice part, size_t at)
{
    unsigned char byte = (unsigned char)part.data[at];
    if (byte == '.' || byte == '_')
        return at > 0 && (byte == '_' || at + 1 < part.length);
    return (byte <= 'z' && isalnum(byte)) || byte == '-' || byte == '@';
}

/* `would_collide` has the first byte escaped, whatever it is. */
static void add_part(Buffer *out, Slice part, bool would_collide)
{
    size_t limit = out->length + LONGEST_PART;
    for (size_t at = 0; at < part.length; at++) {
        if (out->length >= limit) {
            buffer_format(out, "=h%016" PRIx64, hash_slice(part));
            return;
        }
        if (is_plain(part, at) && !(would_collide && at == 0))
            buffer_add_byte(out, part.data[at]);
        else
            buffer_format(out, "=%02X", (unsigned char)part.data[at]);
    }
}

/* The first `length` bytes of `path` are all folders. */
static void add_folders(Buffer *out, const char *path, size_t length)
{
    buffer_add_string(out, path_is_absolute(path) ? "src/=outside/" : "src/");
    for (size_t at = path_is_absolute(path); at < length;) {
        Slice part = {path + at, strcspn(path + at, "/")};
        add_part(out, part, false);
        /* Only files end in .html. */
        buffer_add_string(out, slice_ends_with(part, ".html") ? "=/" : "/");
        at += part.length + 1;
    }
}

void name_folder_page(Buffer *out, const char *path)
{
    if (*path)
        add_folders(out, path, strlen(path));
    buffer_add_string(out, "index.html");
}

void name_source_page(Buffer *out, const char *path, uint32_t window)
{
    const char *name = path_name(path);
    add_folders(out, path, (size_t)(name - path));
    add_part(out, slice_of(name), string_equal(name, "index"));
    if (window > 0)
        buffer_format(out, "=w%" PRIu32, window + 1);
    buffer_add_string(out, ".html");
}

void name_way(Buffer *out, const char *from, const char *to)
{
    size_t shared = 0;
    for (size_t at = 0; from[at] && from[at] == to[at]; at++)
        if (from[at] == '/')
            shared = at + 1;
    for (const char *slash = strchr(from + shared, '/'); slash; slash = strchr(slash + 1, '/'))
        buffer_add_string(out, "../");
    buffer_add_string(out, to + shared);
}
