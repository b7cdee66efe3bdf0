#include "query/core/path_filter.h"

#include "query/core/internal.h"
#include "store/search.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>

#define GLOB_BYTES "*?[\\"

typedef struct {
    Slice text;
    bool at_start, at_end;
} Part;

static bool has_part(const char *path, Part part)
{
    Slice whole = slice_of(path);
    size_t length = part.text.length;
    if (length > whole.length || (part.at_start && part.at_end))
        return slice_equal(whole, part.text);
    if (!part.at_start && !part.at_end)
        return memmem(whole.data, whole.length, part.text.data, length) != NULL;
    size_t start = part.at_end ? whole.length - length : 0;
    return slice_equal(slice_range(whole, start, start + length), part.text);
}

/* It is open at the end if it is tied to the start alone, or names folders; and the reverse. */
static bool fits_glob(const char *path, Part part)
{
    char glob[PATH_MAX * 2];
    bool has_open_end = !part.at_end && (part.at_start || slice_ends_with(part.text, "/"));
    snprintf(glob, sizeof glob, "%s%.*s%s", part.at_end && !part.at_start ? "*" : "",
             SLICE_ARGUMENTS(part.text), has_open_end ? "*" : "");
    for (const char *tail = path; fnmatch(glob, tail, 0) != 0; tail++) {
        tail = strchr(tail, '/');
        if (!tail || part.at_start)
            return false;
    }
    return true;
}

bool path_filter_is_turned(const char *filter)
{
    return filter[0] == '-' && filter[1];
}

bool path_filter_fits(const char *filter, const char *path)
{
    Part part = {.at_start = *filter == '^'};
    part.text = slice_of(filter + part.at_start);
    part.at_end = slice_ends_with(part.text, "$");
    part.text.length -= part.at_end;
    bool is_glob = strpbrk(filter, GLOB_BYTES);
    if (has_part(path, part) || (is_glob && fits_glob(path, part)))
        return true;
    /* The root's own name is in no path, so "/fs" and "./fs" stand for "^fs". */
    size_t root = slice_starts_with(part.text, "./") ? 2 : slice_starts_with(part.text, "/");
    if (!root || part.at_start)
        return false;
    part = (Part){slice_range(part.text, root, SIZE_MAX), true, part.at_end};
    return has_part(path, part) || (is_glob && fits_glob(path, part));
}

bool path_filter_keeps(const char *filter, const char *path)
{
    bool is_turned = path_filter_is_turned(filter);
    filter += is_turned;
    filter += string_starts_with(filter, "path:") ? strlen("path:") : 0;
    return path_filter_fits(filter, path) != is_turned;
}

bool path_filter_reaches_outside(const char *filter, const char *path)
{
    filter += *filter == '^';
    size_t plain = strcspn(filter, GLOB_BYTES "$");
    return *filter == '/' && strncmp(path, filter, plain) == 0;
}

const char *path_filter_of(Arena *arena, Slice path)
{
    Buffer filter = {0};
    buffer_add_byte(&filter, '^');
    for (size_t at = 0; at < path.length; at++) {
        if (strchr(GLOB_BYTES, path.data[at]))
            buffer_add_byte(&filter, '\\');
        buffer_add_byte(&filter, path.data[at]);
    }
    buffer_add_string(&filter, slice_ends_with(path, "/") ? "" : "$");
    const char *text = arena_slice(arena, buffer_slice(&filter));
    buffer_release(&filter);
    return text;
}

static bool is_kept(void *filter, const char *path)
{
    return path_filter_keeps(filter, path);
}

const char *query_doubt_path_filter(Query *query, const char *filter)
{
    Numbers ids = {0};
    STORE_READ(query, store_ids_in_path_order, is_kept, (void *)filter, &ids);
    size_t count = ids.count;
    vector_release(&ids);
    return count ? NULL
                 : arena_format(&query->answers,
                                "no file's path fits '%s'; give a part of a path from the root, a "
                                "glob such as *.h, ^START or END$",
                                filter);
}
