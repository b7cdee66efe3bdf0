/* The client's buffers, and how a file's lines there pair with those that were indexed.
 *
 * A client sends UTF-8 whatever the file's encoding is, while the index has the file's own bytes.
 * If those are not UTF-8, nobody tells us how the client decoded them. So the two texts are then
 * compared without the words that depend on it. */
#include "faces/lsp/server.h"

#include "base/file.h"
#include "base/path.h"
#include "query/core/text.h"
#include "text/utf8.h"

static void release_text(Text *text)
{
    buffer_release(&text->bytes);
    vector_release(&text->starts);
}

void document_release(Document *document)
{
    release_text(&document->indexed);
    release_text(&document->current);
    vector_release(&document->units_by_column);
    diff_release(&document->diff);
    *document = (Document){0};
}

static bool is_ascii(char byte)
{
    return (unsigned char)byte < 0x80;
}

/* In Shift JIS, GBK and Big5, a character's second byte may be any from '@' up. The quote, the star
 * or the space that ends a literal, a comment or a word is below that. */
size_t encoded_word_length(Slice text)
{
    if (!text.length || is_ascii(*text.data))
        return 0;
    size_t length = 1;
    while (length < text.length && (unsigned char)text.data[length] >= '@')
        length++;
    return length;
}

static bool is_utf8(Slice text)
{
    for (size_t at = 0, length = 0; at < text.length; at += length)
        if (!(length = utf8_character_length(slice_range(text, at, text.length))))
            return false;
    return true;
}

/* The text with one mark in place of each encoded word. The caller releases it. */
static Buffer without_encoded_words(Slice text)
{
    Buffer plain = {0};
    for (size_t at = utf8_mark_length(text); at < text.length;) {
        size_t length = encoded_word_length(slice_range(text, at, text.length));
        if (length)
            buffer_add_string(&plain, UTF8_REPLACEMENT);
        else
            buffer_add_byte(&plain, text.data[at]);
        at += MAX(length, 1);
    }
    return plain;
}

static Diff pair_lines(Slice indexed, Slice current)
{
    if (is_utf8(indexed))
        return diff_lines(indexed, current);
    Buffer old_text = without_encoded_words(indexed);
    Buffer new_text = without_encoded_words(current);
    Diff diff = diff_lines(buffer_slice(&old_text), buffer_slice(&new_text));
    buffer_release(&old_text);
    buffer_release(&new_text);
    return diff;
}

/* The indexed text is unpacked only if the client's is another. */
static void load(Server *server, Document *document, const char *path, Slice current)
{
    document_release(document);
    buffer_add_slice(&document->current.bytes, current);
    lines_find(current, &document->current.starts);
    document->differs = !query_text_is(server->query, path, current);
    if (document->differs) {
        query_text(server->query, path, &document->indexed.bytes);
        lines_find(buffer_slice(&document->indexed.bytes), &document->indexed.starts);
        document->diff = pair_lines(buffer_slice(&document->indexed.bytes), current);
    }
    document->version = query_has_failed(server->query) ? 0 : server->version;
}

static void load_from_disk(Server *server, const char *path, const char *on_disk)
{
    Buffer saved = {0};
    Error ignored; /* A file that is gone has no lines. */
    if (!file_read(on_disk, FILE_SIZE_LIMIT, &saved, &ignored))
        buffer_release(&saved);
    load(server, &server->unopened, path, buffer_slice(&saved));
    buffer_release(&saved);
}

static OpenBuffer *find_buffer(Server *server, const char *disk_path)
{
    vector_each (buffer, &server->buffers)
        if (string_equal(buffer->path, disk_path))
            return buffer;
    return NULL;
}

static void release_buffer(OpenBuffer *buffer)
{
    free(buffer->path);
    buffer_release(&buffer->text);
    document_release(&buffer->document);
}

void documents_set_buffer(Server *server, const char *uri, json_object *text)
{
    const char *spelled = path_of_uri(&server->scratch, uri);
    if (!spelled)
        return;
    const char *path = path_resolve(&server->scratch, spelled);
    OpenBuffer *earlier = find_buffer(server, path);
    if (earlier) {
        release_buffer(earlier);
        *earlier = server->buffers.items[--server->buffers.count];
    }
    if (!text)
        return;
    OpenBuffer opened = {.path = memory_copy_string(path)};
    buffer_add_slice(&opened.text, value_slice(text));
    vector_push(&server->buffers, opened);
}

void documents_release(Server *server)
{
    vector_each (buffer, &server->buffers)
        release_buffer(buffer);
    vector_release(&server->buffers);
}

Document *document_of_path(Server *server, const char *path)
{
    if (server->document && string_equal(server->document->path, path))
        return server->document;
    if (!query_has_file(server->query, path))
        return NULL;
    const char *on_disk = tree_disk_path(query_tree(server->query), &server->scratch, path);
    OpenBuffer *open = find_buffer(server, on_disk);
    if (!open)
        load_from_disk(server, path, on_disk);
    else if (open->document.version != server->version)
        load(server, &open->document, path, buffer_slice(&open->text));
    server->document = open ? &open->document : &server->unopened;
    server->document->path = arena_string(&server->scratch, path);
    server->document->uri = uri_of_path(server, on_disk);
    return server->document;
}

RpcCode document_of_params(Server *server, json_object *params, Document **document)
{
    const char *uri = value_string(object_in(params, "textDocument"), "uri");
    if (!uri)
        return rpc_fail(RPC_INVALID_PARAMS, &server->error, "textDocument.uri must be a string");
    const char *path = index_path_of_uri(server, uri);
    *document = path ? document_of_path(server, path) : NULL;
    return RPC_OK;
}
