/* A tool's parameters in MCP's terms: as a JSON Schema, and as the arguments of a call. */
#ifndef REFSCOPE_FACES_MCP_SCHEMA_H
#define REFSCOPE_FACES_MCP_SCHEMA_H

#include "questions/json_value.h"
#include "questions/parameter.h"

/* The tool's entry in the list of tools. The caller frees it. */
json_object *schema_describe(const Usage *usage);

/* Fails at an argument that the tool does not take, or that has the wrong JSON type. `arguments` is
 * an object, or NULL for none. */
bool schema_check(const Usage *usage, json_object *arguments, Error *error);

/* The argument for a parameter, or NULL. */
json_object *schema_argument(json_object *arguments, const Parameter *parameter);

#endif
