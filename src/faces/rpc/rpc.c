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

json_object *rpc_id_value(json_object *id)
{
    return json_object_is_type(id, json_type_string) ? slice_value(value_slice(id))
                                                     : json_object_get(id);
}

static json_object *message_with(const char *first_key, json_object *first, const char *second_key,
                                 json_object *second)
{
    json_object *message = value_with("jsonrpc", string_value("2.0"));
    value_put(message, first_key, first);
    value_put(message, second_key, second);
    return message;
}

json_object *rpc_result(json_object *id, json_object *result)
{
    return message_with("id", rpc_id_value(id), "result", result);
}

json_object *rpc_error(json_object *id, RpcCode code, const char *text)
{
    json_object *error = value_with("code", json_object_new_int(code));
    value_put(error, "message", string_value(text));
    return message_with("id", rpc_id_value(id), "error", error);
}

json_object *rpc_notification(const char *method, json_object *params)
{
    return message_with("method", string_value(method), "params", params);
}

json_object *rpc_server_info(void)
{
    json_object *info = value_with("name", string_value("refscope"));
    value_put(info, "version", string_value(REFSCOPE_VERSION));
    return info;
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
