/* The server's life, and the table of methods. */
#include "faces/lsp/lsp.h"

#include "faces/lsp/server.h"

enum { WHOLE_TEXT_SYNC = 1, MESSAGE_WARNING = 2 };

static const struct {
    const char *name;
    Method *answer;
    const char *capability;
} methods[] = {
    {"textDocument/definition", lsp_definition, "definitionProvider"},
    {"textDocument/declaration", lsp_declaration, "declarationProvider"},
    {"textDocument/references", lsp_references, "referencesProvider"},
    {"textDocument/implementation", lsp_implementation, "implementationProvider"},
    {"textDocument/hover", lsp_hover, "hoverProvider"},
    {"textDocument/documentSymbol", lsp_document_symbols, "documentSymbolProvider"},
    {"workspace/symbol", lsp_workspace_symbols, "workspaceSymbolProvider"},
    {"textDocument/prepareCallHierarchy", lsp_prepare_calls, "callHierarchyProvider"},
    {"callHierarchy/incomingCalls", lsp_incoming_calls, NULL},
    {"callHierarchy/outgoingCalls", lsp_outgoing_calls, NULL},
    {"textDocument/prepareTypeHierarchy", lsp_prepare_types, "typeHierarchyProvider"},
    {"typeHierarchy/supertypes", lsp_supertypes, NULL},
    {"typeHierarchy/subtypes", lsp_subtypes, NULL},
};

typedef struct {
    Server server;
    bool is_initialized, is_shut_down, is_over;
    FILE *output;
    const char *working_folder;
} Session;

static void send_message(Session *session, json_object *message)
{
    session->is_over |= !frame_write(session->output, message);
}

/* Where a list has the word; SIZE_MAX if nowhere. */
static size_t rank_in(json_object *object, const char *key, const char *word)
{
    json_object *list = value_member(object, key, json_type_array);
    for (size_t i = 0; list && i < json_object_array_length(list); i++) {
        const char *item = json_object_get_string(json_object_array_get_idx(list, i));
        if (item && string_equal(item, word))
            return i;
    }
    return SIZE_MAX;
}

/* A client that lists any kinds promises to cope with all. */
static bool takes_all_kinds(json_object *capability)
{
    return value_member(object_in(capability, "symbolKind"), "valueSet", json_type_array) != NULL;
}

static void read_capabilities(Server *server, json_object *client)
{
    json_object *hover = object_in(object_in(client, "textDocument"), "hover");
    json_object *outline = object_in(object_in(client, "textDocument"), "documentSymbol");
    server->counts_utf8 =
        rank_in(object_in(client, "general"), "positionEncodings", "utf-8") != SIZE_MAX;
    server->reads_markdown =
        rank_in(hover, "contentFormat", "markdown") < rank_in(hover, "contentFormat", "plaintext");
    server->nests_symbols = json_object_get_boolean(
        value_member(outline, "hierarchicalDocumentSymbolSupport", json_type_boolean));
    server->outlines_all_kinds = takes_all_kinds(outline);
    server->searches_all_kinds =
        takes_all_kinds(object_in(object_in(client, "workspace"), "symbol"));
}

/* Calls `change` for each of a list's folders that is on this machine's disk. */
static void change_folders(Server *server, json_object *object, const char *key,
                           void (*change)(Server *server, const char *path))
{
    json_object *list = value_member(object, key, json_type_array);
    for (size_t i = 0; list && i < json_object_array_length(list); i++) {
        const char *uri = value_string(json_object_array_get_idx(list, i), "uri");
        const char *path = path_of_uri(&server->scratch, uri);
        if (path)
            change(server, path);
    }
}

static json_object *initialize(Session *session, json_object *params)
{
    Server *server = &session->server;
    read_capabilities(server, object_in(params, "capabilities"));
    change_folders(server, params, "workspaceFolders", workspace_add);
    const char *root = path_of_uri(&server->scratch, value_string(params, "rootUri"));
    if (!server->folders.count)
        workspace_add(server, root ? root : session->working_folder);

    json_object *sync = value_with("openClose", json_object_new_boolean(true));
    value_put(sync, "change", number_value(WHOLE_TEXT_SYNC));
    json_object *offered = value_with("textDocumentSync", sync);
    value_put(offered, "positionEncoding", string_value(server->counts_utf8 ? "utf-8" : "utf-16"));
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (methods[i].capability)
            value_put(offered, methods[i].capability, json_object_new_boolean(true));
    json_object *folders = value_with("supported", json_object_new_boolean(true));
    value_put(folders, "changeNotifications", json_object_new_boolean(true));
    value_put(offered, "workspace", value_with("workspaceFolders", folders));
    json_object *result = value_with("capabilities", offered);
    value_put(result, "serverInfo", rpc_server_info());
    return result;
}

static RpcCode ask(Server *server, Method *method, json_object *params, json_object **result)
{
    if (method == lsp_workspace_symbols) /* It asks the index of every folder. */
        return method(server, params, result);
    RpcCode code = workspace_begin_request(server, params);
    if (code != RPC_OK)
        return code;
    code = method(server, params, result);
    return workspace_end(server) ? code : RPC_REQUEST_FAILED;
}

static RpcCode take_request(Session *session, const RpcMessage *request, json_object **result)
{
    Server *server = &session->server;
    bool initializes = string_equal(request->method, "initialize");
    if (session->is_shut_down || (initializes && session->is_initialized))
        return rpc_fail(RPC_INVALID_REQUEST, &server->error, "it is too late for %s",
                        request->method);
    if (initializes) {
        session->is_initialized = true;
        *result = initialize(session, request->params);
        return RPC_OK;
    }
    if (!session->is_initialized)
        return rpc_fail(RPC_NOT_INITIALIZED, &server->error, "initialize must come first");
    session->is_shut_down = string_equal(request->method, "shutdown");
    if (session->is_shut_down)
        return RPC_OK;
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (string_equal(methods[i].name, request->method))
            return ask(server, methods[i].answer, request->params, result);
    return rpc_fail(RPC_METHOD_NOT_FOUND, &server->error, "there is no method '%s'",
                    request->method);
}

/* Of the folders from `first` on. */
static void tell_of_missing_indexes(Session *session, size_t first)
{
    Server *server = &session->server;
    for (size_t i = first; i < server->folders.count; i++) {
        if (workspace_begin(server, &server->folders.items[i]) && workspace_end(server))
            continue;
        json_object *params = value_with("type", number_value(MESSAGE_WARNING));
        value_put(params, "message", string_value(server->error.message));
        send_message(session, rpc_notification("window/showMessage", params));
    }
}

static void follow_folders(Session *session, json_object *event)
{
    change_folders(&session->server, event, "removed", workspace_remove);
    size_t kept = session->server.folders.count;
    change_folders(&session->server, event, "added", workspace_add);
    tell_of_missing_indexes(session, kept);
}

static void take_notification(Session *session, const char *method, json_object *params)
{
    json_object *document = object_in(params, "textDocument");
    const char *uri = value_string(document, "uri");
    json_object *changes = value_member(params, "contentChanges", json_type_array);
    if (changes && json_object_array_length(changes))
        document = json_object_array_get_idx(changes, json_object_array_length(changes) - 1);
    json_object *text = value_member(document, "text", json_type_string);
    session->is_over = string_equal(method, "exit");
    if (!session->is_initialized || session->is_shut_down)
        return;
    if (string_equal(method, "initialized"))
        tell_of_missing_indexes(session, 0);
    else if (string_equal(method, "workspace/didChangeWorkspaceFolders"))
        follow_folders(session, object_in(params, "event"));
    else if (string_equal(method, "textDocument/didClose"))
        documents_set_buffer(&session->server, uri, NULL);
    else if (text && (string_equal(method, "textDocument/didOpen") ||
                      string_equal(method, "textDocument/didChange")))
        documents_set_buffer(&session->server, uri, text);
}

static void take_message(Session *session, Slice bytes)
{
    RpcMessage message;
    json_object *result = NULL;
    RpcCode code = rpc_parse(bytes, &message, &session->server.error);
    if (code == RPC_OK && message.method && message.id)
        code = take_request(session, &message, &result);
    else if (code == RPC_OK && message.method)
        take_notification(session, message.method, message.params);
    if (code != RPC_OK)
        send_message(session, rpc_error(message.id, code, session->server.error.message));
    else if (message.method && message.id)
        send_message(session, rpc_result(message.id, json_object_get(result)));
    json_object_put(result);
    rpc_release(&message);
    arena_release(&session->server.scratch);
}

bool lsp_serve(FILE *input, FILE *output, const char *index_folder, const char *working_folder)
{
    Session session = {
        .server.index_folder = index_folder, .output = output, .working_folder = working_folder};
    Buffer body = {0};
    while (!session.is_over && frame_read(input, &body)) {
        if (body.length)
            take_message(&session, buffer_slice(&body));
        else
            send_message(&session, rpc_error(NULL, RPC_PARSE_ERROR,
                                             "the message has no usable Content-Length"));
    }
    buffer_release(&body);
    documents_release(&session.server);
    workspace_release(&session.server);
    return session.is_shut_down;
}
