/* How the uses of a symbol divide by role, by origin and by folder. */
#ifndef REFSCOPE_QUERY_SYMBOLS_USES_H
#define REFSCOPE_QUERY_SYMBOLS_USES_H

#include "query/core/results.h"

typedef struct {
    const char *name;   /* below the folder that all the parts share; a folder's ends in a slash */
    const char *within; /* the FileFilter that chooses just this part */
    size_t uses;
} UsePart;

/* Each group is counted under the other filters but not under its own, so every number is the
 * total that its choice would give. */
typedef struct {
    size_t any_role, reads, writes, calls, addresses;
    size_t written, generated;
    size_t files; /* that have a use which passes all filters */

    /* Those files, divided where their paths first part, most uses first. There are none if
     * there is one file, or if `within` is more than the start of a path. */
    const UsePart *parts;
    size_t part_count;
} UseCounts;

/* `role` is one flag that role_of_use gives, or 0. */
bool query_use_counts(Query *query, const Symbol *symbol, uint32_t role, FileFilter filter,
                      UseCounts *counts, Error *error);

#endif
