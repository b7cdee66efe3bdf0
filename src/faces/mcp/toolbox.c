#include "faces/mcp/toolbox.h"

#include "base/path.h"
#include "faces/mcp/schema.h"
#include "faces/mcp/tools.h"
#include "query/core/versions.h"
#include "questions/ask.h"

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

static bool answer(const Toolbox *toolbox, const Given *given, Buffer *text, Error *error)
{
    Arena arena = {0};
    Inquiry inquiry = {.query = toolbox->query,
                       .values = {find_value, given, ""},
                       .working_folder = toolbox->working_folder,
                       .arena = &arena,
                       .asker = ASKER_AGENT};
    const char *version = parameter_text(&inquiry.values, &rev_option);
    if (version)
        inquiry.query = query_open_beside(toolbox->query, version, false, error);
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

/* An agent can mend a missing index by itself, if it is told how. */
static void add_how_to_index(const Toolbox *toolbox, Buffer *text)
{
    buffer_add_string(text, ".\nTo make an index, have the build write compile_commands.json, as "
                            "`cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON` and `bear -- make` do. At "
                            "the top of the source tree, run `refscope index "
                            "PATH/compile_commands.json --root .");
    if (toolbox->index_folder) {
        Arena arena = {0};
        buffer_add_string(text, " --index '");
        for (const char *at = path_resolve(&arena, toolbox->index_folder); *at; at++)
            buffer_format(text, *at == '\'' ? "'\\%c'" : "%c", *at);
        buffer_add_byte(text, '\'');
        arena_release(&arena);
    }
    buffer_add_string(text, "`. Then call this tool again; the server needs no restart.");
}

static json_object *run_tool(Toolbox *toolbox, const Given *given)
{
    Buffer text = {0};
    Error error = {0};
    if (!toolbox->query)
        toolbox->query =
            query_open_for_user(toolbox->index_folder, toolbox->working_folder, &error);
    bool is_well = toolbox->query && schema_check(given->tool.usage, given->values, &error) &&
                   answer(toolbox, given, &text, &error);
    if (!is_well) {
        buffer_set_length(&text, 0);
        buffer_add_string(&text, error.message);
    }
    if (!toolbox->query)
        add_how_to_index(toolbox, &text);
    json_object *block = value_with("type", string_value("text"));
    value_put(block, "text", slice_value(buffer_slice(&text)));
    json_object *content = json_object_new_array();
    json_object_array_add(content, block);
    json_object *result = value_with("content", content);
    value_put(result, "isError", json_object_new_boolean(!is_well));
    buffer_release(&text);
    return result;
}

RpcCode toolbox_call(Toolbox *toolbox, json_object *params, json_object **result, Error *error)
{
    const char *name = value_string(params, "name");
    Given given = {0};
    json_object_object_get_ex(params, "arguments", &given.values);
    if (!name || (given.values && !json_object_is_type(given.values, json_type_object)))
        return rpc_fail(RPC_INVALID_PARAMS, error,
                        "a call needs a name, and an object of arguments");
    for (size_t i = 0; tool_at(i, &given.tool); i++) {
        if (string_equal(given.tool.usage->name, name)) {
            *result = run_tool(toolbox, &given);
            return RPC_OK;
        }
    }
    return rpc_fail(RPC_INVALID_PARAMS, error, "there is no tool '%s'", name);
}

json_object *toolbox_list(void)
{
    json_object *tools = json_object_new_array();
    Tool tool;
    for (size_t i = 0; tool_at(i, &tool); i++)
        json_object_array_add(tools, schema_describe(tool.usage));
    return value_with("tools", tools);
}

void toolbox_release(Toolbox *toolbox)
{
    query_close(toolbox->query);
    toolbox->query = NULL;
}
