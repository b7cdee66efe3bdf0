/* The protocol: versions, methods, and the way from a call to its tool. */
#include "faces/mcp/mcp.h"

#include "faces/mcp/schema.h"
#include "faces/mcp/tools.h"
#include "faces/rpc/rpc.h"
#include "query/core/versions.h"
#include "questions/ask.h"

typedef struct {
    Query *query;             /* NULL while there is no index */
    const char *index_folder; /* NULL to look for it */
    const char *working_folder;
} Server;

static json_object *list_tools(void)
{
    json_object *tools = json_object_new_array();
    Tool tool;
    for (size_t i = 0; tool_at(i, &tool); i++)
        json_object_array_add(tools, schema_describe(tool.usage));
    return value_with("tools", tools);
}

static json_object *greet(json_object *params)
{
    static const char *const versions[] = {"2025-11-25", "2025-06-18", "2024-11-05"};
    const char *wanted = value_string(params, "protocolVersion");
    bool is_known = wanted && slice_is_one_of(slice_of(wanted), versions, COUNT_OF(versions));
    json_object *server = value_with("name", string_value("refscope"));
    value_put(server, "version", string_value(REFSCOPE_VERSION));
    json_object *result =
        value_with("protocolVersion", string_value(is_known ? wanted : versions[0]));
    value_put(result, "capabilities", value_with("tools", json_object_new_object()));
    value_put(result, "serverInfo", server);
    return result;
}

typedef struct {
    Tool tool;
    json_object *values;
} Given;

static const char *find_value(const void *context, const Parameter *parameter, size_t nth)
{
    const Given *given = context;
    json_object *value = schema_argument(given->values, parameter);
    if (json_object_is_type(value, json_type_array))
        return json_object_get_string(json_object_array_get_idx(value, nth));
    if (nth > 0)
        return NULL;
    if (!value && parameter == &limit_option)
        return given->tool.default_limit;
    return json_object_get_string(value);
}

static bool answer(const Server *server, const Given *given, Buffer *text, Error *error)
{
    Arena arena = {0};
    Inquiry inquiry = {.query = server->query,
                       .values = {find_value, given, ""},
                       .working_folder = server->working_folder,
                       .arena = &arena,
                       .asker = ASKER_AGENT};
    const char *version = parameter_text(&inquiry.values, &rev_option);
    if (version)
        inquiry.query = query_open_beside(server->query, version, false, error);
    bool is_well = inquiry.query && query_begin(inquiry.query, error);
    if (is_well) {
        is_well = tool_answer(&given->tool, &inquiry, text, error);
        query_end(inquiry.query);
    }
    if (version)
        query_close(inquiry.query);
    arena_release(&arena);
    return is_well;
}

static json_object *run_tool(Server *server, const Given *given)
{
    Buffer text = {0};
    Error error = {0};
    if (!server->query)
        server->query = query_open_for_user(server->index_folder, server->working_folder, &error);
    bool is_well = server->query && schema_check(given->tool.usage, given->values, &error) &&
                   answer(server, given, &text, &error);
    json_object *block = value_with("type", string_value("text"));
    value_put(block, "text", slice_value(is_well ? buffer_slice(&text) : slice_of(error.message)));
    json_object *content = json_object_new_array();
    json_object_array_add(content, block);
    json_object *result = value_with("content", content);
    value_put(result, "isError", json_object_new_boolean(!is_well));
    buffer_release(&text);
    return result;
}

static RpcCode call_tool(Server *server, json_object *params, json_object **result, Error *error)
{
    const char *name = value_string(params, "name");
    Given given = {0};
    json_object_object_get_ex(params, "arguments", &given.values);
    if (!name || (given.values && !json_object_is_type(given.values, json_type_object)))
        return rpc_fail(RPC_INVALID_PARAMS, error,
                        "a call needs a name, and an object of arguments");
    for (size_t i = 0; tool_at(i, &given.tool); i++) {
        if (string_equal(given.tool.usage->name, name)) {
            *result = run_tool(server, &given);
            return RPC_OK;
        }
    }
    return rpc_fail(RPC_INVALID_PARAMS, error, "there is no tool '%s'", name);
}

static RpcCode dispatch(Server *server, const RpcMessage *request, json_object **result,
                        Error *error)
{
    if (string_equal(request->method, "tools/call"))
        return call_tool(server, request->params, result, error);
    if (string_equal(request->method, "tools/list") && value_string(request->params, "cursor"))
        return rpc_fail(RPC_INVALID_PARAMS, error, "the list has one page, so no cursor is valid");
    if (string_equal(request->method, "tools/list"))
        *result = list_tools();
    else if (string_equal(request->method, "initialize"))
        *result = greet(request->params);
    else if (string_equal(request->method, "ping"))
        *result = json_object_new_object();
    else
        return rpc_fail(RPC_METHOD_NOT_FOUND, error, "there is no method '%s'", request->method);
    return RPC_OK;
}

static void take_message(Server *server, Slice bytes, Buffer *out)
{
    RpcMessage message;
    Error error;
    json_object *result = NULL;
    RpcCode code = rpc_parse(bytes, &message, &error);
    if (code == RPC_OK && message.id && message.method)
        code = dispatch(server, &message, &result, &error);
    if (code != RPC_OK)
        rpc_add_error(out, message.id, code, error.message);
    else if (result)
        rpc_add_result(out, message.id, result);
    rpc_release(&message);
}

void mcp_serve(FILE *input, FILE *output, const char *index_folder, const char *working_folder)
{
    Server server = {.index_folder = index_folder, .working_folder = working_folder};
    Buffer line = {0};
    Buffer out = {0};
    for (bool is_open = true; is_open && rpc_read_line(input, RPC_MOST_BYTES, &line);) {
        if (!line.length)
            continue;
        buffer_set_length(&out, 0);
        take_message(&server, buffer_slice(&line), &out);
        if (out.length)
            buffer_add_byte(&out, '\n');
        fputs(buffer_string(&out), output);
        is_open = fflush(output) == 0 && !ferror(output);
    }
    query_close(server.query);
    buffer_release(&line);
    buffer_release(&out);
}
