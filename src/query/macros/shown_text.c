/* Text for a reader, for which nothing is expanded: a macro's definition as it is written, and the
 * start of a long expansion. */
#include "query/macros/expansion.h"

#include "query/core/internal.h"
#include "text/utf8.h"

Slice expansion_start(Slice text, size_t most_lines, size_t most_bytes)
{
    size_t end = 0;
    for (size_t at = 0; at <= MIN(text.length, most_bytes) && most_lines; at++)
        if (at == text.length || text.data[at] == '\n') {
            end = at;
            most_lines--;
        }
    if (!end && text.length > most_bytes)
        end = utf8_character_start(text, most_bytes);
    return slice_range(text, 0, end);
}

/* They often stand far to the right, where a narrow box would wrap each line. */
static void pull_in_backslashes(Buffer *text)
{
    size_t kept = 0;
    for (size_t at = 0; at < text->length; at++) {
        Slice rest = slice_range(buffer_slice(text), at, text->length);
        if (slice_starts_with(rest, "\\\n") || slice_starts_with(rest, "\\\r")) {
            size_t end = kept;
            while (kept && (text->data[kept - 1] == ' ' || text->data[kept - 1] == '\t'))
                kept--;
            if (kept < end)
                text->data[kept++] = ' ';
        }
        if (!slice_starts_with(rest, "\r\n"))
            text->data[kept++] = text->data[at];
    }
    buffer_set_length(text, kept);
}

bool query_macro_definition(Query *query, const Symbol *symbol, Slice *text, Error *error)
{
    *text = slice_of("");
    if (symbol->kind != KIND_MACRO)
        return true;
    Hit hit = hits_first(query, entry_of(symbol), ROLE_DEFINITION);
    Detail extent;
    if (hit.file && find_extent(query, &hit, &extent) && !hit.file->withheld) {
        Buffer written = {0};
        add_file_text(query, hit.file, extent.start,
                      MIN(extent.end, extent.start + EXPANSION_MOST_BYTES), &written);
        pull_in_backslashes(&written);
        *text = answer_take_text(query, &written);
    }
    return query_check(query, error);
}
