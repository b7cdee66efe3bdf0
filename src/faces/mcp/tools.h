/* The tools that an agent may call, and their replies as compact text. */
#ifndef REFSCOPE_FACES_MCP_TOOLS_H
#define REFSCOPE_FACES_MCP_TOOLS_H

#include "base/arena.h"
#include "questions/request.h"

typedef struct {
    Query *query; /* begun */
    Parameters parameters;
    Arena *arena;
    Buffer *out;
    Error *error;
} Call;

typedef struct Tool Tool;

struct Tool {
    const char *name, *description;
    const char *arguments; /* parted by spaces; one with a ! before it is required */
    bool (*answer)(const Tool *tool, const Call *call);
};

/* It ends with an entry that has no name. */
extern const Tool mcp_tools[];

/* Gives the tool's answer, and then names those of its files that have changed. */
bool tool_answer(const Tool *tool, const Call *call);

#endif
