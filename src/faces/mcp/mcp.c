/* The protocol's revisions and methods.
 *
 * Up to 2025-11-25, a client agrees on a revision with `initialize`. From 2026-07-28 on there is no
 * such greeting: each request names its revision in `_meta`, and each result has a few more
 * members. So the request alone tells which form to answer in, and nothing is remembered. */
#include "faces/mcp/mcp.h"

#include "faces/mcp/toolbox.h"

#define META "io.modelcontextprotocol/"

/* The newest first. 2025-03-26 is missing because it alone demands batches of requests. */
static const char *const revisions[] = {"2026-07-28", "2025-11-25", "2025-06-18", "2024-11-05"};
enum { NEWEST_WITH_GREETING = 1 };

/* The tools change only with the program. */
enum { CACHE_MILLISECONDS = 60 * 60 * 1000 };

static const char instructions[] =
    "refscope answers questions about this C or C++ tree from an index that a compiler made. "
    "Prefer it to a text search for definitions, uses, calls, overriders and macro expansions: it "
    "tells apart symbols of one name, and sees through macros.\n"
    "If you know only part of a name, start with `search`. Then ask `source`, `refs` or `callers`. "
    "A target is a name such as Fifo::take, a place such as src/drain.h:6:14, or an id:... from an "
    "earlier reply. Paths are relative to the root of the tree.\n"
    "A result marked [by name] is only a word of the same spelling, in code that the build skips. "
    "One marked [guessed] was compiled with guessed flags.\n"
    "The index does not follow edits, and a reply says when its files have changed. Then run "
    "`refscope index` in the tree, which parses only what it must. If there is no index yet, each "
    "tool says how to make one.";

typedef struct {
    Toolbox toolbox;
    FILE *output;
    bool is_over;
} Server;

static void send_message(Server *server, json_object *message)
{
    Buffer line = {0};
    value_emit(&line, message);
    fprintf(server->output, "%s\n", buffer_string(&line));
    server->is_over |= fflush(server->output) != 0 || ferror(server->output);
    buffer_release(&line);
}

static json_object *revisions_value(void)
{
    json_object *list = json_object_new_array();
    for (size_t i = 0; i < COUNT_OF(revisions); i++)
        json_object_array_add(list, string_value(revisions[i]));
    return list;
}

static json_object *introduction(void)
{
    json_object *result = value_with("capabilities", value_with("tools", json_object_new_object()));
    value_put(result, "instructions", string_value(instructions));
    return result;
}

/* A client knows the revisions before its own, but none after it. */
static const char *agree_on_revision(const char *wanted)
{
    for (size_t i = NEWEST_WITH_GREETING; wanted && i < COUNT_OF(revisions); i++)
        if (strcmp(revisions[i], wanted) <= 0)
            return revisions[i];
    return revisions[NEWEST_WITH_GREETING];
}

static RpcCode answer_about_tools(Server *server, const RpcMessage *request, json_object **result,
                                  Error *error)
{
    if (string_equal(request->method, "tools/call"))
        return toolbox_call(&server->toolbox, request->params, result, error);
    if (!string_equal(request->method, "tools/list"))
        return rpc_fail(RPC_METHOD_NOT_FOUND, error, "there is no method '%s'", request->method);
    if (value_string(request->params, "cursor"))
        return rpc_fail(RPC_INVALID_PARAMS, error, "the list has one page, so no cursor is valid");
    *result = toolbox_list();
    return RPC_OK;
}

static RpcCode answer_with_greeting(Server *server, const RpcMessage *request, json_object **result,
                                    Error *error)
{
    if (string_equal(request->method, "initialize")) {
        const char *wanted = value_string(request->params, "protocolVersion");
        *result = introduction();
        value_put(*result, "protocolVersion", string_value(agree_on_revision(wanted)));
        value_put(*result, "serverInfo", rpc_server_info());
    } else if (string_equal(request->method, "ping")) {
        *result = json_object_new_object();
    } else {
        return answer_about_tools(server, request, result, error);
    }
    return RPC_OK;
}

static const char *revision_of(const RpcMessage *request)
{
    return value_string(object_in(request->params, "_meta"), META "protocolVersion");
}

static bool is_stateless(const RpcMessage *request)
{
    json_object *meta = object_in(request->params, "_meta");
    return !string_equal(request->method, "initialize") &&
           (string_equal(request->method, "server/discover") ||
            json_object_object_get_ex(meta, META "protocolVersion", NULL) ||
            json_object_object_get_ex(meta, META "clientCapabilities", NULL));
}

static RpcCode check_meta(const RpcMessage *request, Error *error)
{
    const char *revision = revision_of(request);
    if (revision && !slice_is_one_of(slice_of(revision), revisions, COUNT_OF(revisions)))
        return rpc_fail(RPC_UNSUPPORTED_VERSION, error, "unsupported protocol version");
    if (!revision || !object_in(object_in(request->params, "_meta"), META "clientCapabilities"))
        return rpc_fail(RPC_INVALID_PARAMS, error,
                        "_meta needs " META "protocolVersion and " META "clientCapabilities");
    return RPC_OK;
}

static json_object *with_subscription(json_object *id)
{
    return value_with("_meta", value_with(META "subscriptionId", rpc_id_value(id)));
}

/* There is never anything to tell, so a subscription is granted for nothing, and ends at once. */
static json_object *subscribe(Server *server, json_object *id)
{
    json_object *granted = with_subscription(id);
    value_put(granted, "notifications", json_object_new_object());
    send_message(server, rpc_notification("notifications/subscriptions/acknowledged", granted));
    return with_subscription(id);
}

static RpcCode answer_stateless(Server *server, const RpcMessage *request, json_object **result,
                                Error *error)
{
    RpcCode code = check_meta(request, error);
    if (code != RPC_OK)
        return code;
    bool discovers = string_equal(request->method, "server/discover");
    if (discovers) {
        *result = introduction();
        value_put(*result, "supportedVersions", revisions_value());
    } else if (string_equal(request->method, "subscriptions/listen")) {
        *result = subscribe(server, request->id);
    } else if ((code = answer_about_tools(server, request, result, error)) != RPC_OK) {
        return code;
    }
    if (discovers || string_equal(request->method, "tools/list")) {
        value_put(*result, "ttlMs", number_value(CACHE_MILLISECONDS));
        value_put(*result, "cacheScope", string_value("public"));
    }
    value_put(*result, "resultType", string_value("complete"));
    if (!object_in(*result, "_meta"))
        value_put(*result, "_meta", json_object_new_object());
    value_put(object_in(*result, "_meta"), META "serverInfo", rpc_server_info());
    return RPC_OK;
}

static json_object *refusal(const RpcMessage *request, RpcCode code, const Error *error)
{
    json_object *response = rpc_error(request->id, code, error->message);
    if (!request->id)
        json_object_object_del(response, "id"); /* Unlike JSON-RPC, MCP has no null id. */
    if (code == RPC_UNSUPPORTED_VERSION) {
        json_object *data = value_with("supported", revisions_value());
        value_put(data, "requested", string_value(revision_of(request)));
        value_put(object_in(response, "error"), "data", data);
    }
    return response;
}

static void take_message(Server *server, Slice bytes)
{
    RpcMessage message;
    Error error;
    json_object *result = NULL;
    RpcCode code = rpc_parse(bytes, &message, &error);
    if (code == RPC_OK && message.id && message.method)
        code = is_stateless(&message) ? answer_stateless(server, &message, &result, &error)
                                      : answer_with_greeting(server, &message, &result, &error);
    if (code != RPC_OK)
        send_message(server, refusal(&message, code, &error));
    else if (result)
        send_message(server, rpc_result(message.id, result));
    rpc_release(&message);
}

void mcp_serve(FILE *input, FILE *output, const char *index_folder, const char *working_folder)
{
    Server server = {.toolbox = {.index_folder = index_folder, .working_folder = working_folder},
                     .output = output};
    Buffer line = {0};
    while (!server.is_over && rpc_read_line(input, RPC_MOST_BYTES, &line))
        if (line.length)
            take_message(&server, buffer_slice(&line));
    toolbox_release(&server.toolbox);
    buffer_release(&line);
}
