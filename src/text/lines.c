#include "text/lines.h"

#include "text/utf8.h"

/* The offset of the next `byte` from `at` on, or the length of the text. */
static size_t find_byte(Slice text, size_t at, char byte)
{
    const char *found = at < text.length ? memchr(text.data + at, byte, text.length - at) : NULL;
    return found ? (size_t)(found - text.data) : text.length;
}

void lines_find(Slice text, Numbers *starts)
{
    starts->count = 0;
    size_t feed = find_byte(text, 0, '\n');
    size_t carriage = find_byte(text, 0, '\r');
    for (size_t at = 0; at < text.length;) {
        vector_push(starts, (uint32_t)at);
        at = (carriage + 1 < feed ? carriage : feed) + 1; /* the CR of a CRLF ends nothing */
        if (feed < at)
            feed = find_byte(text, at, '\n');
        if (carriage < at)
            carriage = find_byte(text, at, '\r');
    }
    vector_push(starts, (uint32_t)text.length);
}

uint32_t lines_index_of(const Numbers *starts, uint32_t offset)
{
    size_t low = 0;
    for (size_t high = starts->count; high - low > 1;) {
        size_t middle = low + ((high - low) / 2);
        if (starts->items[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    return (uint32_t)low;
}

Slice lines_bare_text(Slice text, const Numbers *starts, uint32_t index)
{
    if ((size_t)index + 1 >= starts->count)
        return slice_of("");
    Slice line = slice_range(text, starts->items[index], starts->items[index + 1]);
    line.length -= slice_ends_with(line, "\n");
    line.length -= slice_ends_with(line, "\r");
    return line;
}

Slice lines_text(Slice text, const Numbers *starts, uint32_t index)
{
    Slice line = lines_bare_text(text, starts, index);
    return slice_range(line, index == 0 ? utf8_mark_length(line) : 0, SIZE_MAX);
}
