/* The index, the client's buffers, and URIs. */
#include "lsp/server.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/url.h"

const char *path_of_uri(Arena *arena, const char *uri)
{
    if (!uri || !string_starts_with(uri, "file:/") || strstr(uri, "%00"))
        return NULL;
    const char *at = uri + strlen("file:");
    if (string_starts_with(at, "//"))
        at += 2 + strcspn(at + 2, "/");
    const char *path = url_unescape(arena, slice_of(at));
    return path_is_absolute(path) ? path_normalize(arena, path) : NULL;
}

const char *index_path_of_uri(Server *server, const char *uri)
{
    Arena *arena = &server->scratch;
    const char *path = path_of_uri(arena, uri);
    return path ? tree_index_path(&server->tree, arena, path_resolve(arena, path)) : NULL;
}

/* An editor takes a file that it reaches through a link for another file. */
const char *uri_of_path(Server *server, const char *disk_path)
{
    Arena *arena = &server->scratch;
    const char *rest = path_under(server->real_client_root, disk_path);
    Buffer uri = {0};
    buffer_add_string(&uri, "file://");
    url_add_escaped(&uri, rest ? path_join(arena, server->client_root, rest) : disk_path, "/-._~");
    const char *kept = arena_slice(arena, buffer_slice(&uri));
    buffer_release(&uri);
    return kept;
}

OpenBuffer *workspace_buffer(Server *server, const char *disk_path)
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

void workspace_set_buffer(Server *server, const char *uri, json_object *text)
{
    const char *spelled = path_of_uri(&server->scratch, uri);
    if (!spelled)
        return;
    const char *path = path_resolve(&server->scratch, spelled);
    OpenBuffer *earlier = workspace_buffer(server, path);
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

/* The indexed root if the client is in or above it. Else the index was made elsewhere, and the root
 * is the folder at or above the client's that has the most of what the index has at its top. */
static const char *find_root(Server *server)
{
    Arena *arena = &server->scratch;
    const char *indexed = query_tree(server->query)->root;
    const char *best = server->real_client_root;
    if (path_under(indexed, best) || (path_under(best, indexed) && file_is_folder(indexed)))
        return indexed;
    size_t most = 0;
    for (const char *folder = best; !string_equal(folder, "/");
         folder = path_folder(arena, folder)) {
        size_t held = query_top_entries_in(server->query, folder);
        best = held > most ? folder : best;
        most = MAX(most, held);
    }
    return most || !file_is_folder(indexed) ? best : indexed;
}

static void follow_index(Server *server)
{
    uint64_t version =
        hash_add_string(query_index_version(server->query), query_tree(server->query)->root);
    if (server->tree_root && version == server->version)
        return;
    server->version = version;
    arena_release(&server->roots);
    server->real_client_root = path_resolve(&server->roots, server->client_root);
    server->tree_root = arena_string(&server->roots, find_root(server));
    vector_each (buffer, &server->buffers)
        document_release(&buffer->document);
}

bool workspace_begin(Server *server)
{
    Arena *arena = &server->scratch;
    if (!server->query) {
        const char *folder = server->index_folder;
        if (!folder)
            folder =
                query_find_index(arena, path_resolve(arena, server->client_root), &server->error);
        server->query = folder ? query_open(folder, &server->error) : NULL;
    }
    if (!server->query || !query_begin(server->query, &server->error))
        return false;
    follow_index(server);
    server->tree = *query_tree(server->query);
    server->tree.root = server->tree_root;
    return true;
}

void workspace_end(Server *server)
{
    server->document = NULL;
    document_release(&server->unopened);
    query_end(server->query);
}

void workspace_release(Server *server)
{
    vector_each (buffer, &server->buffers)
        release_buffer(buffer);
    vector_release(&server->buffers);
    query_close(server->query);
    arena_release(&server->scratch);
    arena_release(&server->roots);
    arena_release(&server->arena);
}
