#include "faces/rpc/rpc.h"

static bool parse_whole(Slice bytes, json_object **value, Error *error)
{
    json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    *value = json_tokener_parse_ex(tokener, bytes.data, (int)bytes.length);
    enum json_tokener_error fault = json_tokener_get_error(tokener);
    json_tokener_free(tokener);
    return fault == json_tokener_success ||
           error_set(error, "the message is not JSON: %s",
                     fault == json_tokener_continue ? "it breaks off"
                                                    : json_tokener_error_desc(fault));
}

RpcCode rpc_parse(Slice bytes, RpcMessage *message, Error *error)
{
    *message = (RpcMessage){0};
    if (bytes.length > RPC_MOST_BYTES)
        return rpc_fail(RPC_INVALID_REQUEST, error, "a message has at most %d bytes",
                        RPC_MOST_BYTES);
    if (!parse_whole(bytes, &message->whole, error))
        return RPC_PARSE_ERROR;
    json_object *whole = message->whole;
    message->id = value_member(whole, "id", json_type_int);
    if (!message->id)
        message->id = value_member(whole, "id", json_type_string);
    message->method = value_string(whole, "method");
    json_object_object_get_ex(whole, "params", &message->params);
    const char *version = value_string(whole, "jsonrpc");
    if (!version || !string_equal(version, "2.0"))
        return rpc_fail(RPC_INVALID_REQUEST, error, "the message is no JSON-RPC 2.0 object");
    if (!message->method && (json_object_object_get_ex(whole, "result", NULL) ||
                             json_object_object_get_ex(whole, "error", NULL)))
        return RPC_OK;
    if (!message->method)
        return rpc_fail(RPC_INVALID_REQUEST, error, "the message names no method");
    if (!message->id && json_object_object_get_ex(whole, "id", NULL))
        return rpc_fail(RPC_INVALID_REQUEST, error, "an id is a whole number or a string");
    return RPC_OK;
}

void rpc_release(RpcMessage *message)
{
    json_object_put(message->whole);
    *message = (RpcMessage){0};
}

static void add_response(Buffer *out, json_object *id, const char *key, json_object *value)
{
    json_object *response = value_with("jsonrpc", string_value("2.0"));
    value_put(response, "id",
              json_object_is_type(id, json_type_string) ? slice_value(value_slice(id))
                                                        : json_object_get(id));
    value_put(response, key, value);
    value_emit(out, response);
}

void rpc_add_result(Buffer *out, json_object *id, json_object *result)
{
    add_response(out, id, "result", result);
}

void rpc_add_error(Buffer *out, json_object *id, RpcCode code, const char *text)
{
    json_object *error = value_with("code", json_object_new_int(code));
    value_put(error, "message", string_value(text));
    add_response(out, id, "error", error);
}

void rpc_add_notification(Buffer *out, const char *method, json_object *params)
{
    json_object *notification = value_with("jsonrpc", string_value("2.0"));
    value_put(notification, "method", string_value(method));
    value_put(notification, "params", params);
    value_emit(out, notification);
}

bool rpc_read_line(FILE *input, size_t limit, Buffer *line)
{
    buffer_set_length(line, 0);
    int byte = 0;
    while ((byte = getc(input)) != EOF && byte != '\n')
        if (line->length <= limit)
            buffer_add_byte(line, (char)byte);
    if (slice_ends_with(buffer_slice(line), "\r"))
        buffer_set_length(line, line->length - 1);
    return byte != EOF || line->length;
}
