/* The tools that an agent may call, and their replies as compact text. There is one for each row of
 * the table of questions, and `source`. */
#ifndef REFSCOPE_FACES_MCP_TOOLS_H
#define REFSCOPE_FACES_MCP_TOOLS_H

#include "questions/catalog.h"

typedef struct {
    const Usage *usage;
    const QuestionRow *question; /* NULL for `source` */
    const char *default_limit;
} Tool;

/* Counts from 0. False past the last. */
bool tool_at(size_t nth, Tool *tool);

/* Appends the tool's answer, and then names those of its files that have changed. */
bool tool_answer(const Tool *tool, const Inquiry *inquiry, Buffer *out, Error *error);

#endif
