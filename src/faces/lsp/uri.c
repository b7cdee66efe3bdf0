/* From the client's URIs to paths, and back. */
#include "faces/lsp/server.h"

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

/* An editor takes a file that it reaches through a link for another file. So a file in one of the
 * client's folders is spelled as the client spells that folder. */
const char *uri_of_path(Server *server, const char *disk_path)
{
    Arena *arena = &server->scratch;
    const WorkspaceFolder *folder = path_under(server->folder->real_path, disk_path)
                                        ? server->folder
                                        : workspace_folder_around(server, disk_path);
    if (folder)
        disk_path = path_join(arena, folder->path, path_under(folder->real_path, disk_path));
    Buffer uri = {0};
    buffer_add_string(&uri, "file://");
    url_add_escaped(&uri, disk_path, "/-._~");
    const char *kept = arena_slice(arena, buffer_slice(&uri));
    buffer_release(&uri);
    return kept;
}
