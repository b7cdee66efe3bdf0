/* What a file includes, and what includes it, under all its configurations together. */
#ifndef REFSCOPE_QUERY_BROWSE_INCLUDES_H
#define REFSCOPE_QUERY_BROWSE_INCLUDES_H

#include "query/browse/regions.h"
#include "query/core/results.h"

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
    bool compiled;         /* The two sides hold only what a compiler found. */
    IncludeSide included;  /* in line order */
    IncludeSide includers; /* in order of path and line */
} Includes;

bool query_includes(Query *query, const char *path, Includes *includes, Error *error);

/* Whether some unit read the file, or the index has its words. Of any other, it does not know what
 * it includes. */
bool query_knows_includes(Query *query, const char *path);

typedef struct {
    const char *path;
    Reach
        reach; /* By name are the includes, and Kconfig's `source` lines, that no compiler read. */
    Paging paging;
    /* For includers: only the lines that read this region (see regions.h); NULL for all. */
    const ConditionalRegion *region;
} IncludeQuestion;

/* The files that `path` includes directly, in the order of its lines. Each result is a whole file:
 * it is at line 1, has no text and no symbol, and has an `include_line`. */
bool query_included_files(Query *query, IncludeQuestion question, Results *results, Error *error);
/* The #include lines that lead directly to `path`, in order of path and line. Each result is at the
 * file's name, and has no symbol. */
bool query_including_lines(Query *query, IncludeQuestion question, Results *results, Error *error);

#endif
