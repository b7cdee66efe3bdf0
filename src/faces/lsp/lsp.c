/* Framing, the server's life, and the table of methods. */
#include "faces/lsp/lsp.h"

#include "faces/lsp/server.h"

#include <strings.h>

#define LENGTH_HEADER "Content-Length:"
enum { LONGEST_HEADER = 1 << 16, BODY_PIECE = 1 << 16, WHOLE_TEXT_SYNC = 1, MESSAGE_ERROR = 1 };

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
    Buffer out; /* the message to send next */
} Session;

static void send_message(Session *session)
{
    fprintf(session->output, LENGTH_HEADER " %zu\r\n\r\n", session->out.length);
    fwrite(session->out.data, 1, session->out.length, session->output);
    session->is_over |= fflush(session->output) != 0 || ferror(session->output);
    buffer_release(&session->out);
}

static json_object *object_in(json_object *object, const char *key)
{
    return value_member(object, key, json_type_object);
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

static json_object *initialize(Server *server, json_object *params)
{
    read_capabilities(server, object_in(params, "capabilities"));
    json_object *folders = value_member(params, "workspaceFolders", json_type_array);
    const char *uri = value_string(params, "rootUri");
    if (!uri && folders)
        uri = value_string(json_object_array_get_idx(folders, 0), "uri");
    const char *root = path_of_uri(&server->arena, uri);
    if (root)
        server->client_root = root;

    json_object *sync = value_with("openClose", json_object_new_boolean(true));
    value_put(sync, "change", number_value(WHOLE_TEXT_SYNC));
    json_object *offered = value_with("textDocumentSync", sync);
    value_put(offered, "positionEncoding", string_value(server->counts_utf8 ? "utf-8" : "utf-16"));
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (methods[i].capability)
            value_put(offered, methods[i].capability, json_object_new_boolean(true));
    json_object *about = value_with("name", string_value("refscope"));
    value_put(about, "version", string_value(REFSCOPE_VERSION));
    json_object *result = value_with("capabilities", offered);
    value_put(result, "serverInfo", about);
    return result;
}

static RpcCode ask(Server *server, Method *method, json_object *params, json_object **result)
{
    if (!workspace_begin(server))
        return RPC_REQUEST_FAILED;
    RpcCode code = method(server, params, result);
    if (!query_check(server->query, &server->error))
        code = RPC_REQUEST_FAILED;
    workspace_end(server);
    return code;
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
        *result = initialize(server, request->params);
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

static void tell_of_missing_index(Session *session)
{
    if (workspace_begin(&session->server)) {
        workspace_end(&session->server);
        return;
    }
    json_object *params = value_with("type", number_value(MESSAGE_ERROR));
    value_put(params, "message", string_value(session->server.error.message));
    rpc_add_notification(&session->out, "window/showMessage", params);
    send_message(session);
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
        tell_of_missing_index(session);
    else if (string_equal(method, "textDocument/didClose"))
        workspace_set_buffer(&session->server, uri, NULL);
    else if (text && (string_equal(method, "textDocument/didOpen") ||
                      string_equal(method, "textDocument/didChange")))
        workspace_set_buffer(&session->server, uri, text);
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
        rpc_add_error(&session->out, message.id, code, session->server.error.message);
    else if (message.method && message.id)
        rpc_add_result(&session->out, message.id, json_object_get(result));
    if (session->out.length)
        send_message(session);
    json_object_put(result);
    rpc_release(&message);
    arena_release(&session->server.scratch);
}

/* The length is 0 if the headers give none that will do. A body that could not be framed runs into
 * the next header's line, so that is looked for anywhere in a line. */
static bool read_headers(FILE *input, Buffer *line, size_t *length)
{
    *length = 0;
    bool has_any = false;
    while (rpc_read_line(input, LONGEST_HEADER, line)) {
        if (!line->length && has_any)
            return true;
        has_any |= line->length > 0;
        const char *header = strcasestr(buffer_string(line), LENGTH_HEADER);
        if (!header)
            continue;
        char *end = NULL;
        unsigned long long number = strtoull(header + strlen(LENGTH_HEADER), &end, 10);
        *length = number <= UINT32_MAX && !end[strspn(end, " \t")] ? (size_t)number : 0;
    }
    return false;
}

/* It takes room only for what arrives, and of a body over the limit keeps enough to show that. */
static bool read_body(FILE *input, size_t length, Buffer *body)
{
    while (length) {
        size_t piece = MIN(length, BODY_PIECE);
        if (fread(buffer_reserve(body, piece), 1, piece, input) != piece)
            return false;
        buffer_set_length(body, MIN(body->length + piece, RPC_MOST_BYTES + 1));
        length -= piece;
    }
    return true;
}

bool lsp_serve(FILE *input, FILE *output, const char *index_folder, const char *working_folder)
{
    Session session = {.server = {.index_folder = index_folder, .client_root = working_folder},
                       .output = output};
    Buffer bytes = {0};
    for (size_t length = 0; !session.is_over && read_headers(input, &bytes, &length);) {
        buffer_set_length(&bytes, 0);
        if (!length) {
            rpc_add_error(&session.out, NULL, RPC_PARSE_ERROR,
                          "the message has no usable Content-Length");
            send_message(&session);
        } else if (read_body(input, length, &bytes)) {
            take_message(&session, buffer_slice(&bytes));
        }
    }
    buffer_release(&bytes);
    workspace_release(&session.server);
    return session.is_shut_down;
}
