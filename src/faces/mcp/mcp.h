/* The Model Context Protocol, for coding agents: a message on each line of a stream. */
#ifndef REFSCOPE_FACES_MCP_MCP_H
#define REFSCOPE_FACES_MCP_MCP_H

#include <stdio.h>

/* Answers until the input ends. With NULL for `index_folder`, it is looked for. While there is no
 * index, each tool says so. */
void mcp_serve(FILE *input, FILE *output, const char *index_folder, const char *working_folder);

#endif
