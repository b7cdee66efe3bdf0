/* What a file defines, with nesting and extents. */
#ifndef REFSCOPE_QUERY_BROWSE_OUTLINE_H
#define REFSCOPE_QUERY_BROWSE_OUTLINE_H

#include "query/core/results.h"

typedef struct OutlineItem OutlineItem;

struct OutlineItem {
    const Symbol *symbol;
    const OutlineItem *parent; /* the innermost item whose text holds this one's, or NULL */
    Position name;
    uint32_t name_length;
    Position start, end; /* of the whole definition, with its body; `end` is just after it */
};

typedef struct {
    const OutlineItem *items; /* in the order of the text, so each comes after its parent */
    size_t count;
} Outline;

/* The definitions whose names stand in `line_count` lines from `first_line`, which counts from 1,
 * and those that reach into these lines from above, short of namespaces. Parameters, labels and
 * other local symbols are left out. A file that the index lacks has no items.
 *
 * Its cost follows the number of lines, not the size of the file. 1 and UINT32_MAX ask for all. */
bool query_outline(Query *query, const char *path, uint32_t first_line, uint32_t line_count,
                   Outline *outline, Error *error);

/* The lines of the whole definition that a result of ASK_DEFINITIONS stands at; else its own. */
bool query_definition_lines(Query *query, const Result *result, uint32_t *first, uint32_t *last,
                            Error *error);

#endif
