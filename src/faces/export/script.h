/* Data for a page that may not fetch: JSON, deflated, in base 64, as the argument of one call. */
#ifndef REFSCOPE_FACES_EXPORT_SCRIPT_H
#define REFSCOPE_FACES_EXPORT_SCRIPT_H

#include "base/buffer.h"

/* Appends a JSON string. A byte that is not UTF-8 becomes U+FFFD. */
void script_add_string(Buffer *json, Slice text);
/* Appends a comma, unless an array or an object has just been opened. */
void script_add_comma(Buffer *json);
/* Appends a member of an object, unless its text is NULL or empty. */
void script_add_member(Buffer *json, const char *key, const char *text);

/* Appends `refscopeData("NAME","…");`. `name` needs no escaping. */
void script_pack(Buffer *out, const char *name, Slice json);

#endif
