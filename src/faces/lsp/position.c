/* From the client's positions to the index's, and back. The index counts lines and bytes from 1.
 * The client counts from 0, in units of UTF-16 or UTF-8. Only lines that both have are mapped. */
#include "faces/lsp/server.h"

#include "base/map.h"
#include "text/utf8.h"

static uint32_t twin_of(const Document *document, const Numbers *twins, uint32_t line)
{
    if (!document->differs)
        return (size_t)line + 1 < document->current.starts.count ? line : NONE;
    return line < twins->count ? twins->items[line] : NONE;
}

/* A byte that is not UTF-8 counts as the Latin-1 letter that an editor will make of it. */
static uint32_t units_of(const Server *server, Slice text)
{
    size_t units = 0;
    for (size_t at = 0; at < text.length;) {
        size_t length = utf8_character_length(slice_range(text, at, text.length));
        if (server->counts_utf8)
            units += length ? length : 2;
        else
            units += length == 4 ? 2 : 1;
        at += MAX(length, 1);
    }
    return (uint32_t)units;
}

/* Cuts a character off the start of `line`, or else a word that the other side encodes otherwise.
 */
static Slice take_piece(Slice *line, bool is_recoded)
{
    size_t length = is_recoded ? encoded_word_length(*line) : utf8_character_length(*line);
    Slice piece = slice_range(*line, 0, MAX(length, 1));
    *line = slice_range(*line, piece.length, line->length);
    return piece;
}

/* For each column of an indexed line, the client's units before it. `line` counts from 0, and has a
 * twin. It is measured once for all the places on it. */
static const Numbers *measure(const Server *server, Document *document, uint32_t line)
{
    Numbers *columns = &document->units_by_column;
    if (columns->count && document->measured_line == line)
        return columns;
    const Text *indexed = document->differs ? &document->indexed : &document->current;
    Slice ours = lines_text(buffer_slice(&indexed->bytes), &indexed->starts, line);
    Slice theirs = lines_text(buffer_slice(&document->current.bytes), &document->current.starts,
                              twin_of(document, &document->diff.new_of_old, line));
    bool is_recoded = !slice_equal(ours, theirs);
    /* Clients do not count a byte order mark. */
    size_t column = 1 + (line == 0 ? utf8_mark_length(buffer_slice(&indexed->bytes)) : 0);
    document->measured_line = line;
    columns->count = 0;
    vector_fill(columns, column + 1, 0);
    for (uint32_t units = 0; ours.length;) {
        column += take_piece(&ours, is_recoded).length;
        units += units_of(server, take_piece(&theirs, is_recoded));
        vector_fill(columns, column + 1, units);
    }
    return columns;
}

static bool read_count(json_object *object, const char *key, uint32_t *count)
{
    json_object *number = value_member(object, key, json_type_int);
    *count = (uint32_t)json_object_get_int(number);
    return number && json_object_get_int(number) >= 0;
}

RpcCode place_of_params(Server *server, json_object *params, Position *place)
{
    json_object *position = object_in(params, "position");
    uint32_t line = 0;
    uint32_t character = 0;
    *place = (Position){0};
    if (!read_count(position, "line", &line) || !read_count(position, "character", &character))
        return rpc_fail(RPC_INVALID_PARAMS, &server->error,
                        "a position needs a line and a character, from 0");
    Document *document = NULL;
    RpcCode code = document_of_params(server, params, &document);
    if (!document || (line = twin_of(document, &document->diff.old_of_new, line)) == NONE)
        return code;
    const Numbers *units = measure(server, document, line);
    uint32_t column = 1;
    /* The columns within a character have the count of the one after it. */
    while (column + 1 < units->count &&
           (units->items[column] < character || units->items[column + 1] == units->items[column]))
        column++;
    *place = (Position){document->path, line + 1, column};
    return RPC_OK;
}

static json_object *position_with(uint32_t line, uint32_t character)
{
    json_object *position = value_with("line", number_value(line));
    value_put(position, "character", number_value(character));
    return position;
}

static json_object *range_with(json_object *start, json_object *end)
{
    json_object *range = value_with("start", start);
    value_put(range, "end", end);
    return range;
}

static json_object *location_with(const char *uri, json_object *range)
{
    json_object *location = value_with("uri", string_value(uri));
    value_put(location, "range", range);
    return location;
}

static json_object *position_value(const Server *server, Document *document, Position place)
{
    uint32_t line = twin_of(document, &document->diff.new_of_old, place.line - 1);
    if (line == NONE)
        return NULL;
    const Numbers *units = measure(server, document, place.line - 1);
    return position_with(line, units->items[MIN(place.column, units->count - 1)]);
}

json_object *range_value(Server *server, Position start, Position end)
{
    Document *document = document_of_path(server, start.path);
    json_object *first = document ? position_value(server, document, start) : NULL;
    json_object *last = first ? position_value(server, document, end) : NULL;
    if (!last) {
        json_object_put(first);
        return NULL;
    }
    return range_with(first, last);
}

json_object *name_range_value(Server *server, const Result *result)
{
    Position end = result->place;
    end.column = result->end_column;
    return range_value(server, result->place, end);
}

json_object *location_value(Server *server, const Result *result)
{
    json_object *range = name_range_value(server, result);
    return range ? location_with(server->document->uri, range) : NULL;
}

json_object *file_location_value(Server *server, const char *path)
{
    const char *on_disk = tree_disk_path(query_tree(server->query), &server->scratch, path);
    return location_with(uri_of_path(server, on_disk),
                         range_with(position_with(0, 0), position_with(0, 0)));
}
