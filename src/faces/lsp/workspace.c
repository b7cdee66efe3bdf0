/* The index, the client's buffers, and URIs. */
#include "faces/lsp/server.h"

#include "base/hash.h"
#include "base/path.h"
#include "text/url.h"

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
    return path ? tree_index_path(query_tree(server->query), arena, path_resolve(arena, path))
                : NULL;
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

static void follow_index(Server *server)
{
    uint64_t version =
        hash_add_string(query_index_version(server->query), query_tree(server->query)->root);
    if (server->real_client_root && version == server->version)
        return;
    server->version = version;
    arena_release(&server->roots);
    server->real_client_root = path_resolve(&server->roots, server->client_root);
    vector_each (buffer, &server->buffers)
        document_release(&buffer->document);
}

bool workspace_begin(Server *server)
{
    if (!server->query)
        server->query =
            query_open_for_user(server->index_folder, server->client_root, &server->error);
    if (!server->query || !query_begin(server->query, &server->error))
        return false;
    follow_index(server);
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
