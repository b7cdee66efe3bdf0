/* The Model Context Protocol, for coding agents: a message on each line of a stream. */
#ifndef REFSCOPE_MCP_MCP_H
#define REFSCOPE_MCP_MCP_H

#include "query/query.h"

#include <stdio.h>

/* Answers until the input ends. `query` is open, and not begun. */
void mcp_serve(FILE *input, FILE *output, Query *query, const char *working_folder);

#endif
