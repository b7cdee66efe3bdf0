/* The Model Context Protocol, for coding agents: a message on each line of standard input. */
#ifndef REFSCOPE_MCP_MCP_H
#define REFSCOPE_MCP_MCP_H

#include "query/query.h"

/* Answers until the input ends. `query` is open, and not begun. */
void mcp_serve(Query *query, const char *working_folder);

#endif
