/* The protocol: versions, the tools' schemas, and the checking of their arguments. */
#include "faces/mcp/mcp.h"

#include "faces/mcp/tools.h"
#include "faces/rpc/rpc.h"

#define DEFAULT_LIMIT "50"

typedef struct {
    const char *name, *type, *description;
} Argument;

static const Argument known_arguments[] = {
    {"target", "string", "NAME, Scope::NAME, FILE:NAME, FILE:LINE:NAME, FILE:LINE:COLUMN or id:ID"},
    {"query", "string",
     "literal text or /regex/, with filters such as path:src/ -path:test kind:function"},
    {"limit", "integer", "the most results to give; 0 for all"},
    {"offset", "integer", "how many results to skip"},
    {"role", "string", "read, write, call or address"},
    {"path", "string", "only in paths that contain this"},
    {"origin", "string", "only in written or in generated files"},
    {"depth", "integer", "how many calls away"},
    {"doubtful", "boolean", "list instead those that may be needed all the same"},
    {"regex", "boolean", "take the query as a regular expression"},
    {"where", "array", "conditions, each COLUMN=VALUE or COLUMN~NAME"},
    {"sort", "string", "COLUMN, or -COLUMN for descending"},
};

typedef struct {
    Query *query;             /* NULL while there is no index */
    const char *index_folder; /* NULL to look for it */
    const char *working_folder;
} Server;

/* Where the tool's list has the name, or NULL. */
static const char *find_argument(const Tool *tool, const char *name)
{
    for (const char *at = tool->arguments; *(at += strspn(at, " !")); at += strcspn(at, " "))
        if (slice_is((Slice){at, strcspn(at, " ")}, name))
            return at;
    return NULL;
}

static json_object *schema_of(const Tool *tool)
{
    json_object *properties = json_object_new_object();
    json_object *required = json_object_new_array();
    for (size_t i = 0; i < COUNT_OF(known_arguments); i++) {
        const Argument *argument = &known_arguments[i];
        const char *listed = find_argument(tool, argument->name);
        if (!listed)
            continue;
        bool is_required = listed > tool->arguments && listed[-1] == '!';
        json_object *property = value_with("type", string_value(argument->type));
        /* The tool's own description says what an optional target is. */
        if (is_required || i > 0)
            value_put(property, "description", string_value(argument->description));
        if (string_equal(argument->type, "array"))
            value_put(property, "items", value_with("type", string_value("string")));
        value_put(properties, argument->name, property);
        if (is_required)
            json_object_array_add(required, string_value(argument->name));
    }
    json_object *schema = value_with("type", string_value("object"));
    value_put(schema, "properties", properties);
    value_put(schema, "required", required);
    return schema;
}

static json_object *list_tools(void)
{
    json_object *tools = json_object_new_array();
    for (const Tool *tool = mcp_tools; tool->name; tool++) {
        json_object *item = value_with("name", string_value(tool->name));
        value_put(item, "description", string_value(tool->description));
        value_put(item, "inputSchema", schema_of(tool));
        value_put(item, "annotations", value_with("readOnlyHint", json_object_new_boolean(true)));
        json_object_array_add(tools, item);
    }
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
    const Tool *tool;
    json_object *values;
} Given;

static const char *find_parameter(const void *context, const char *name, size_t nth)
{
    const Given *given = context;
    json_object *value = NULL;
    json_object_object_get_ex(given->values, string_equal(name, "q") ? "query" : name, &value);
    if (json_object_is_type(value, json_type_array))
        return json_object_get_string(json_object_array_get_idx(value, nth));
    if (nth > 0)
        return NULL;
    if (!value && string_equal(name, "limit") && !string_equal(given->tool->name, "source"))
        return DEFAULT_LIMIT;
    return json_object_get_string(value);
}

/* A number or a truth may come in quotes, as agents often send them. */
static bool is_plain_value(json_object *value)
{
    if (json_object_is_type(value, json_type_string))
        return strlen(json_object_get_string(value)) == value_slice(value).length;
    return value && !json_object_is_type(value, json_type_array) &&
           !json_object_is_type(value, json_type_object);
}

static bool is_truth(json_object *value)
{
    static const char *const words[] = {"true", "false", "1", "0"};
    return slice_is_one_of(slice_of(json_object_get_string(value)), words, COUNT_OF(words));
}

static bool check_argument(const Tool *tool, const char *name, json_object *value, Error *error)
{
    const Argument *argument = known_arguments;
    const Argument *end = known_arguments + COUNT_OF(known_arguments);
    while (argument < end && !string_equal(argument->name, name))
        argument++;
    if (argument == end || !find_argument(tool, name))
        return error_set(error, "%s takes no argument '%s'", tool->name, name);
    bool is_list =
        string_equal(argument->type, "array") && json_object_is_type(value, json_type_array);
    bool fits = is_list || !value || is_plain_value(value);
    if (fits && value && string_equal(argument->type, "boolean"))
        fits = is_truth(value);
    for (size_t i = 0; is_list && fits && i < json_object_array_length(value); i++)
        fits = is_plain_value(json_object_array_get_idx(value, i));
    return fits || error_set(error, "%s must be of the type %s, without null or NUL in it", name,
                             argument->type);
}

static bool check_arguments(const Given *given, Error *error)
{
    if (!given->values)
        return true;
    struct json_object_iterator end = json_object_iter_end(given->values);
    for (struct json_object_iterator at = json_object_iter_begin(given->values);
         !json_object_iter_equal(&at, &end); json_object_iter_next(&at))
        if (!check_argument(given->tool, json_object_iter_peek_name(&at),
                            json_object_iter_peek_value(&at), error))
            return false;
    return true;
}

static json_object *run_tool(Server *server, const Given *given)
{
    Arena arena = {0};
    Buffer text = {0};
    Error error = {0};
    if (!server->query)
        server->query = query_open_for_user(server->index_folder, server->working_folder, &error);
    Call call = {
        server->query, {find_parameter, given, "", server->working_folder}, &arena, &text, &error};
    bool is_well =
        server->query && check_arguments(given, &error) && query_begin(server->query, &error);
    if (is_well) {
        is_well = tool_answer(given->tool, &call);
        query_end(server->query);
    }
    json_object *block = value_with("type", string_value("text"));
    value_put(block, "text", slice_value(is_well ? buffer_slice(&text) : slice_of(error.message)));
    json_object *content = json_object_new_array();
    json_object_array_add(content, block);
    json_object *result = value_with("content", content);
    value_put(result, "isError", json_object_new_boolean(!is_well));
    buffer_release(&text);
    arena_release(&arena);
    return result;
}

static RpcCode call_tool(Server *server, json_object *params, json_object **result, Error *error)
{
    const char *name = value_string(params, "name");
    Given given = {mcp_tools, NULL};
    json_object_object_get_ex(params, "arguments", &given.values);
    if (!name || (given.values && !json_object_is_type(given.values, json_type_object)))
        return rpc_fail(RPC_INVALID_PARAMS, error,
                        "a call needs a name, and an object of arguments");
    while (given.tool->name && !string_equal(given.tool->name, name))
        given.tool++;
    if (!given.tool->name)
        return rpc_fail(RPC_INVALID_PARAMS, error, "there is no tool '%s'", name);
    *result = run_tool(server, &given);
    return RPC_OK;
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
