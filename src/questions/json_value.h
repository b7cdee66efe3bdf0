/* json-c's values, made so that their text is always valid UTF-8. A NULL value is null. */
#ifndef REFSCOPE_QUESTIONS_JSON_VALUE_H
#define REFSCOPE_QUESTIONS_JSON_VALUE_H

#include "base/buffer.h"

#include <json.h>

json_object *slice_value(Slice text);
json_object *string_value(const char *text);
json_object *number_value(uint64_t number);

/* Keys are literals, and none is added twice. The object takes over the value. */
void value_put(json_object *object, const char *key, json_object *value);
/* An object of one member. */
json_object *value_with(const char *key, json_object *value);
/* Writes `value` on one line, with every control character escaped, and frees it. */
void value_emit(Buffer *out, json_object *value);
/* The same as the next item of an array whose `[` is in `out`. */
void value_emit_item(Buffer *out, json_object *value);

/* The member, if `object` is an object and has one of that type; else NULL. */
json_object *value_member(json_object *object, const char *key, json_type type);
const char *value_string(json_object *object, const char *key);

/* All of a string, which may hold NUL. */
static inline Slice value_slice(json_object *string)
{
    return (Slice){json_object_get_string(string), (size_t)json_object_get_string_len(string)};
}

#endif
