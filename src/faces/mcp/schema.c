#include "faces/mcp/schema.h"

#include "base/memory.h"

#include <ctype.h>

static const char *argument_name(const Parameter *parameter)
{
    return parameter->mcp_name ? parameter->mcp_name : parameter->name;
}

json_object *schema_argument(json_object *arguments, const Parameter *parameter)
{
    json_object *value = NULL;
    json_object_object_get_ex(arguments, argument_name(parameter), &value);
    return value;
}

static const char *item_type(const Parameter *parameter)
{
    if (parameter->type == PARAMETER_FLAG)
        return "boolean";
    return parameter->type == PARAMETER_NUMBER ? "integer" : "string";
}

/* Help is broken into lines for a terminal, and an agent gets it as one. This releases `text`. */
static json_object *paragraph_value(Buffer *text)
{
    if (slice_ends_with(buffer_slice(text), "\n"))
        buffer_set_length(text, text->length - 1);
    for (size_t i = 0; i < text->length; i++)
        if (text->data[i] == '\n')
            text->data[i] = ' ';
    json_object *value = slice_value(buffer_slice(text));
    buffer_release(text);
    return value;
}

static json_object *item_schema(const Parameter *parameter)
{
    json_object *schema = value_with("type", string_value(item_type(parameter)));
    if (parameter->type == PARAMETER_NUMBER)
        value_put(schema, "minimum", number_value(parameter->least));
    if (parameter->most)
        value_put(schema, "maximum", number_value(parameter->most));
    if (parameter->type == PARAMETER_WORD) {
        json_object *words = json_object_new_array();
        for (size_t i = 0; parameter->words[i]; i++)
            json_object_array_add(words, string_value(parameter->words[i]));
        value_put(schema, "enum", words);
    }
    return schema;
}

static void put_property(json_object *properties, const Parameter *parameter)
{
    json_object *property = item_schema(parameter);
    if (parameter->repeats) {
        property = value_with("items", property);
        value_put(property, "type", string_value("array"));
    }
    if (parameter->help) {
        Buffer help = {0};
        buffer_add_string(&help, parameter->help);
        value_put(property, "description", paragraph_value(&help));
    }
    value_put(properties, argument_name(parameter), property);
}

static json_object *input_schema(const Usage *usage)
{
    json_object *properties = json_object_new_object();
    json_object *required = json_object_new_array();
    parameters_each (operand, usage->operands) {
        put_property(properties, operand);
        if (!operand->is_optional)
            json_object_array_add(required, string_value(argument_name(operand)));
    }
    parameters_each (option, usage->options)
        put_property(properties, option);
    json_object *schema = value_with("type", string_value("object"));
    value_put(schema, "properties", properties);
    value_put(schema, "required", required);
    return schema;
}

json_object *schema_describe(const Usage *usage)
{
    Buffer description = {0};
    buffer_format(&description, "%c%s.\n%s", toupper((unsigned char)usage->summary[0]),
                  usage->summary + 1, usage->details);
    json_object *tool = value_with("name", string_value(usage->name));
    value_put(tool, "description", paragraph_value(&description));
    value_put(tool, "inputSchema", input_schema(usage));
    value_put(tool, "annotations", value_with("readOnlyHint", json_object_new_boolean(true)));
    return tool;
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

static const Parameter *find_parameter(ParameterList list, const char *name)
{
    parameters_each (parameter, list)
        if (string_equal(argument_name(parameter), name))
            return parameter;
    return NULL;
}

static bool check_argument(const Usage *usage, const char *name, json_object *value, Error *error)
{
    const Parameter *parameter = find_parameter(usage->operands, name);
    if (!parameter)
        parameter = find_parameter(usage->options, name);
    if (!parameter)
        return error_set(error, "%s takes no argument '%s'", usage->name, name);
    /* One value may stand for a list of one. */
    bool is_list = parameter->repeats && json_object_is_type(value, json_type_array);
    bool fits = is_list || !value || is_plain_value(value);
    if (fits && value && parameter->type == PARAMETER_FLAG)
        fits = is_truth(value);
    for (size_t i = 0; is_list && fits && i < json_object_array_length(value); i++)
        fits = is_plain_value(json_object_array_get_idx(value, i));
    return fits || error_set(error, "%s must be of the type %s, without null or NUL in it", name,
                             parameter->repeats ? "array" : item_type(parameter));
}

bool schema_check(const Usage *usage, json_object *arguments, Error *error)
{
    if (!arguments)
        return true;
    struct json_object_iterator end = json_object_iter_end(arguments);
    for (struct json_object_iterator at = json_object_iter_begin(arguments);
         !json_object_iter_equal(&at, &end); json_object_iter_next(&at))
        if (!check_argument(usage, json_object_iter_peek_name(&at),
                            json_object_iter_peek_value(&at), error))
            return false;
    return true;
}
