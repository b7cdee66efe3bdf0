/* JSON-RPC 2.0, on which both LSP and MCP are built. Each of them frames its messages itself. */
#ifndef REFSCOPE_FACES_RPC_RPC_H
#define REFSCOPE_FACES_RPC_RPC_H

#include "base/error.h"
#include "questions/json_value.h"

#include <stdio.h>

enum { RPC_MOST_BYTES = 256 << 20 };

typedef enum {
    RPC_OK = 0,
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,     /* LSP's own */
    RPC_REQUEST_FAILED = -32803,      /* LSP's own */
    RPC_UNSUPPORTED_VERSION = -32022, /* MCP's own */
} RpcCode;

typedef struct {
    json_object *whole; /* it owns the rest */
    json_object *id;    /* NULL for a notification */
    const char *method; /* NULL for a response */
    json_object *params;
} RpcMessage;

/* Replaces `line` with the next one, without its end. Of one over `limit` bytes, one more than that
 * are kept. False at the end of the input. */
bool rpc_read_line(FILE *input, size_t limit, Buffer *line);

/* Release the message even if it is faulty. It then has its id, if that could be read. */
RpcCode rpc_parse(Slice bytes, RpcMessage *message, Error *error);
void rpc_release(RpcMessage *message);

/* Each makes a message for value_emit, and takes over `result` or `params`. `id` may be NULL. */
json_object *rpc_result(json_object *id, json_object *result);
json_object *rpc_error(json_object *id, RpcCode code, const char *text);
json_object *rpc_notification(const char *method, json_object *params);

/* A copy of a request's id that is fit to send. */
json_object *rpc_id_value(json_object *id);
/* The program's name and version, in the form that both protocols use. */
json_object *rpc_server_info(void);

static inline json_object *object_in(json_object *object, const char *key)
{
    return value_member(object, key, json_type_object);
}

/* For `return rpc_fail(RPC_..., error, ...)`. */
#define rpc_fail(code, error, ...) (error_format(error, __VA_ARGS__), (RpcCode)(code))

#endif
