/* From the client's positions to the index's, and back. Only lines that both sides have are mapped,
 * so a column means the same on both. */
#include "faces/lsp/server.h"

#include "base/file.h"
#include "base/map.h"
#include "query/core/text.h"
#include "text/utf8.h"

void document_release(Document *document)
{
    buffer_release(&document->text);
    vector_release(&document->starts);
    vector_release(&document->units_by_column);
    diff_release(&document->diff);
    *document = (Document){0};
}

/* The indexed text is unpacked only if the client's is another. */
static void load(Server *server, Document *document, const char *path, Slice current)
{
    document->differs = !query_text_is(server->query, path, current);
    if (document->differs) {
        document->is_loaded = query_text(server->query, path, &document->text);
        diff_release(&document->diff);
        document->diff = diff_lines(buffer_slice(&document->text), current);
    } else {
        document->is_loaded = true;
        buffer_add_slice(&document->text, current);
    }
    lines_find(buffer_slice(&document->text), &document->starts);
}

static void load_from_disk(Server *server, const char *path, const char *on_disk)
{
    Buffer saved = {0};
    Error ignored; /* A file that is gone has no lines. */
    if (!file_read(on_disk, FILE_SIZE_LIMIT, &saved, &ignored))
        buffer_release(&saved);
    document_release(&server->unopened);
    load(server, &server->unopened, path, buffer_slice(&saved));
    buffer_release(&saved);
}

Document *document_of_path(Server *server, const char *path)
{
    if (server->document && string_equal(server->document->path, path))
        return server->document;
    if (!query_has_file(server->query, path))
        return NULL;
    const char *on_disk = tree_disk_path(query_tree(server->query), &server->scratch, path);
    OpenBuffer *open = workspace_buffer(server, on_disk);
    if (!open)
        load_from_disk(server, path, on_disk);
    else if (!open->document.is_loaded)
        load(server, &open->document, path, buffer_slice(&open->text));
    server->document = open ? &open->document : &server->unopened;
    server->document->path = arena_string(&server->scratch, path);
    server->document->uri = uri_of_path(server, on_disk);
    return server->document;
}

RpcCode document_of_params(Server *server, json_object *params, Document **document)
{
    const char *uri = value_string(value_member(params, "textDocument", json_type_object), "uri");
    if (!uri)
        return rpc_fail(RPC_INVALID_PARAMS, &server->error, "textDocument.uri must be a string");
    const char *path = index_path_of_uri(server, uri);
    *document = path ? document_of_path(server, path) : NULL;
    return RPC_OK;
}

static uint32_t twin_of(const Document *document, const Numbers *twins, uint32_t line)
{
    if (!document->differs)
        return (size_t)line + 1 < document->starts.count ? line : NONE;
    return line < twins->count ? twins->items[line] : NONE;
}

/* Steps over the character at `*at`, and gives its length in the client's units. */
static size_t step(const Server *server, Slice line, size_t *at)
{
    size_t length = utf8_character_length(slice_range(line, *at, line.length));
    length += !length;
    *at += length;
    if (server->counts_utf8)
        return length;
    return length == 4 ? 2 : 1;
}

/* `*mark` is the length of a byte order mark before it, which clients do not count. */
static Slice indexed_line(const Document *document, uint32_t index, size_t *mark)
{
    Slice text = buffer_slice(&document->text);
    Slice line = lines_text(text, &document->starts, index);
    *mark = index == 0 && line.length ? (size_t)(line.data - text.data) : 0;
    return line;
}

static bool read_count(json_object *object, const char *key, uint32_t *count)
{
    json_object *number = value_member(object, key, json_type_int);
    *count = (uint32_t)json_object_get_int(number);
    return number && json_object_get_int(number) >= 0;
}

RpcCode place_of_params(Server *server, json_object *params, Position *place)
{
    json_object *position = value_member(params, "position", json_type_object);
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
    size_t mark = 0;
    size_t at = 0;
    Slice text = indexed_line(document, line, &mark);
    for (size_t units = 0; units < character && at < text.length;)
        units += step(server, text, &at);
    *place = (Position){document->path, line + 1, (uint32_t)(mark + at) + 1};
    return RPC_OK;
}

/* The client's units before a place. A line is measured once for all the places on it. */
static uint32_t units_before(const Server *server, Document *document, Position place)
{
    Numbers *columns = &document->units_by_column;
    if (document->measured_line != place.line) {
        document->measured_line = place.line;
        columns->count = 0;
        size_t mark = 0;
        uint32_t units = 0;
        Slice text = indexed_line(document, place.line - 1, &mark);
        vector_fill(columns, mark + 2, 0);
        for (size_t at = 0; at < text.length;) {
            units += (uint32_t)step(server, text, &at);
            vector_fill(columns, mark + at + 2, units);
        }
    }
    return columns->items[MIN(place.column, columns->count - 1)];
}

static json_object *position_value(const Server *server, Document *document, Position place)
{
    uint32_t line = twin_of(document, &document->diff.new_of_old, place.line - 1);
    if (line == NONE)
        return NULL;
    json_object *position = value_with("line", number_value(line));
    value_put(position, "character", number_value(units_before(server, document, place)));
    return position;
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
    json_object *range = value_with("start", first);
    value_put(range, "end", last);
    return range;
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
    if (!range)
        return NULL;
    json_object *location = value_with("uri", string_value(server->document->uri));
    value_put(location, "range", range);
    return location;
}
