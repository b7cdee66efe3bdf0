/* The branches of a file's conditionals that have something to tell: why the build skips one, or
 * which #include lines read one in a file that is read under several settings. */
#ifndef REFSCOPE_QUERY_BROWSE_REGIONS_H
#define REFSCOPE_QUERY_BROWSE_REGIONS_H

#include "query/core/query.h"

typedef struct {
    uint32_t line; /* of its directive's # */
    uint32_t first_line,
        last_line; /* of the text under that; the last may be less if it is empty */
    /* A clause, such as "DEBUG is not defined"; NULL if the region is read. */
    const char *skip_reason;
    /* The #include lines that lead to its being read, in order. */
    const Position *readers;
    size_t reader_count;
} ConditionalRegion;

typedef struct {
    const ConditionalRegion *items; /* by line, so an outer one comes before those within it */
    size_t count;
} ConditionalRegions;

/* Those that touch the lines, also by their directive. A skipped one's `last_line` may fall short
 * where it goes on past them. Readers are known for the branches outside any include guard. */
bool query_regions(Query *query, const char *path, uint32_t first_line, uint32_t line_count,
                   ConditionalRegions *regions, Error *error);
/* The innermost of them that has the line under its directive, or NULL. */
bool query_region_of_line(Query *query, const char *path, uint32_t line,
                          const ConditionalRegion **region, Error *error);

#endif
