/* MCP's two methods for tools: listing them, and calling one on the index. */
#ifndef REFSCOPE_FACES_MCP_TOOLBOX_H
#define REFSCOPE_FACES_MCP_TOOLBOX_H

#include "faces/rpc/rpc.h"
#include "query/core/query.h"

typedef struct {
    const char *index_folder; /* NULL to look for it */
    const char *working_folder;
    Query *query; /* NULL until a call finds an index */
} Toolbox;

/* The result of tools/list. The caller frees it. */
json_object *toolbox_list(void);
/* Sets `*result` only with RPC_OK. A tool that fails, as for want of an index, says so in its
 * result, since that is what the model gets to read. */
RpcCode toolbox_call(Toolbox *toolbox, json_object *params, json_object **result, Error *error);
void toolbox_release(Toolbox *toolbox);

#endif
