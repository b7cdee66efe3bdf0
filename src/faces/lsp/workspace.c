/* The client's folders, and which folder's index answers a request. */
#include "faces/lsp/server.h"

#include "base/hash.h"
#include "base/path.h"
#include "query/core/text.h"

static void resolve(Server *server, WorkspaceFolder *folder)
{
    free(folder->real_path);
    folder->real_path = memory_copy_string(path_resolve(&server->scratch, folder->path));
}

void workspace_add(Server *server, const char *path)
{
    vector_each (folder, &server->folders)
        if (string_equal(folder->path, path))
            return;
    WorkspaceFolder added = {.number = ++server->folders_added, .path = memory_copy_string(path)};
    resolve(server, &added);
    vector_push(&server->folders, added);
}

static void release_folder(WorkspaceFolder *folder)
{
    query_close(folder->query);
    free(folder->path);
    free(folder->real_path);
    *folder = (WorkspaceFolder){0};
}

void workspace_remove(Server *server, const char *path)
{
    vector_each (folder, &server->folders)
        if (string_equal(folder->path, path))
            release_folder(folder);
    vector_keep_if(folder, &server->folders, folder->path != NULL);
}

void workspace_release(Server *server)
{
    vector_each (folder, &server->folders)
        release_folder(folder);
    vector_release(&server->folders);
    arena_release(&server->scratch);
}

WorkspaceFolder *workspace_folder_around(Server *server, const char *disk_path)
{
    WorkspaceFolder *innermost = NULL;
    vector_each (folder, &server->folders)
        if (path_under(folder->real_path, disk_path) &&
            (!innermost || strlen(folder->real_path) > strlen(innermost->real_path)))
            innermost = folder;
    return innermost;
}

bool workspace_begin(Server *server, WorkspaceFolder *folder)
{
    resolve(server, folder);
    if (!folder->query)
        folder->query = query_open_for_user(server->index_folder, folder->path, &server->error);
    if (!folder->query || !query_begin(folder->query, &server->error))
        return false;
    server->folder = folder;
    server->query = folder->query;
    server->version =
        hash_add_string(query_index_version(folder->query), query_tree(folder->query)->root);
    return true;
}

bool workspace_end(Server *server)
{
    bool is_well = query_check(server->query, &server->error);
    server->document = NULL;
    document_release(&server->unopened);
    query_end(server->query);
    server->query = NULL;
    server->folder = NULL;
    return is_well;
}

static WorkspaceFolder *folder_numbered(Server *server, uint64_t number)
{
    vector_each (folder, &server->folders)
        if (folder->number == number)
            return folder;
    return NULL;
}

static bool begin_if_it_has(Server *server, WorkspaceFolder *folder, const char *uri)
{
    if (!folder || !workspace_begin(server, folder))
        return false;
    if (query_has_file(server->query, index_path_of_uri(server, uri))) {
        server->last_folder = folder->number;
        return true;
    }
    (void)workspace_end(server);
    return false;
}

/* Several indexes may have one file, such as a system header. Then the user most likely came to it
 * from the folder that was asked last. */
static bool begin_for_file(Server *server, const char *uri, WorkspaceFolder *around)
{
    if (begin_if_it_has(server, around, uri) ||
        begin_if_it_has(server, folder_numbered(server, server->last_folder), uri))
        return true;
    vector_each (folder, &server->folders)
        if (begin_if_it_has(server, folder, uri))
            return true;
    return false;
}

/* The client's folder may hold several projects, each with an index. One becomes a folder of its
 * own when a file of it is asked about. */
static bool begin_in_project_below(Server *server, const char *uri, const char *top,
                                   const char *disk_path)
{
    Error ignored;
    Query *query = query_open_for_user(NULL, path_folder(&server->scratch, disk_path), &ignored);
    const char *root = query ? arena_string(&server->scratch, query_tree(query)->root) : top;
    query_close(query);
    if (string_equal(root, top) || !path_under(top, root))
        return false;
    workspace_add(server, root);
    return begin_if_it_has(server, workspace_folder_around(server, disk_path), uri);
}

RpcCode workspace_begin_request(Server *server, json_object *params)
{
    json_object *item = object_in(params, "item");
    if (item) {
        json_object *number = value_member(object_in(item, "data"), "folder", json_type_int);
        WorkspaceFolder *folder = folder_numbered(server, json_object_get_uint64(number));
        return folder ? lsp_outcome(workspace_begin(server, folder))
                      : rpc_fail(RPC_INVALID_PARAMS, &server->error,
                                 "item.data must be what this server gave, for a folder that is "
                                 "still in the workspace");
    }
    if (!server->folders.count)
        return rpc_fail(RPC_REQUEST_FAILED, &server->error, "the workspace has no folder");
    const char *uri = value_string(object_in(params, "textDocument"), "uri");
    const char *path = path_of_uri(&server->scratch, uri);
    path = path ? path_resolve(&server->scratch, path) : NULL;
    WorkspaceFolder *around = path ? workspace_folder_around(server, path) : NULL;
    if ((path && begin_for_file(server, uri, around)) ||
        (around && !server->index_folder &&
         begin_in_project_below(server, uri, around->real_path, path)))
        return RPC_OK;
    /* No index has the file. The answer is empty, or says that its folder has no index. */
    if (around)
        return lsp_outcome(workspace_begin(server, workspace_folder_around(server, path)));
    vector_each (folder, &server->folders)
        if (workspace_begin(server, folder))
            return RPC_OK;
    return RPC_REQUEST_FAILED;
}
