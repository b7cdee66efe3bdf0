/* What a file includes, and what includes it, under all its configurations together. */
#ifndef REFSCOPE_QUERY_BROWSE_INCLUDES_H
#define REFSCOPE_QUERY_BROWSE_INCLUDES_H

#include "query/core/query.h"

typedef struct {
    const char *path; /* of the file at the other end */
    uint32_t lines;   /* in that file */
    bool generated;
    uint32_t line; /* of the #include, in whichever file has it */
} IncludeEdge;

typedef struct {
    const IncludeEdge *items;
    size_t count;
    /* All that is reached in any number of steps, without the file itself. */
    size_t files;
    uint64_t lines;
} IncludeSide;

typedef struct {
    bool found;
    bool compiled;
    IncludeSide included;  /* in line order */
    IncludeSide includers; /* in order of path and line */
} Includes;

bool query_includes(Query *query, const char *path, Includes *includes, Error *error);

#endif
