#include "questions/json_value.h"

#include "base/memory.h"
#include "text/terminal.h"
#include "text/utf8.h"

json_object *slice_value(Slice text)
{
    Buffer repaired = {0};
    utf8_add_repaired(&repaired, text);
    json_object *value =
        json_object_new_string_len(buffer_string(&repaired), (int)MIN(repaired.length, INT32_MAX));
    buffer_release(&repaired);
    return value;
}

json_object *string_value(const char *text)
{
    return text ? slice_value(slice_of(text)) : NULL;
}

json_object *number_value(uint64_t number)
{
    return json_object_new_uint64(number);
}

void value_put(json_object *object, const char *key, json_object *value)
{
    json_object_object_add_ex(object, key, value,
                              JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT);
}

json_object *value_with(const char *key, json_object *value)
{
    json_object *object = json_object_new_object();
    value_put(object, key, value);
    return object;
}

/* json-c escapes only the controls below a space. The others can only be in a string too. */
static void add_escaped(Buffer *out, Slice json)
{
    size_t copied = 0;
    for (size_t at = 0; at < json.length; at++) {
        if ((unsigned char)json.data[at] <= '~')
            continue;
        Slice rest = slice_range(json, at, json.length);
        unsigned control = terminal_high_control(rest);
        if (control) {
            buffer_add_slice(out, slice_range(json, copied, at));
            buffer_format(out, "\\u%04x", control);
            copied = at + utf8_character_length(rest);
        }
    }
    buffer_add_slice(out, slice_range(json, copied, json.length));
}

void value_emit(Buffer *out, json_object *value)
{
    size_t length = 0;
    const char *text = json_object_to_json_string_length(
        value, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE, &length);
    add_escaped(out, (Slice){text, length});
    json_object_put(value);
}

void value_emit_item(Buffer *out, json_object *value)
{
    if (!slice_ends_with(buffer_slice(out), "["))
        buffer_add_byte(out, ',');
    value_emit(out, value);
}

json_object *value_member(json_object *object, const char *key, json_type type)
{
    json_object *member = NULL;
    json_object_object_get_ex(object, key, &member);
    return json_object_is_type(member, type) ? member : NULL;
}

const char *value_string(json_object *object, const char *key)
{
    return json_object_get_string(value_member(object, key, json_type_string));
}
