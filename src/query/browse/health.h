/* How much of the tree the index covers, and where the errors of its units stand. */
#ifndef REFSCOPE_QUERY_BROWSE_HEALTH_H
#define REFSCOPE_QUERY_BROWSE_HEALTH_H

#include "query/core/query.h"

typedef struct {
    uint64_t files, lines;
} FileCount;

/* Each file of the index is in one of these. */
typedef struct {
    FileCount written, generated; /* the tree's own, which some unit read */
    FileCount outside;
    FileCount unread; /* by any unit that gave facts */
} Coverage;

bool query_coverage(Query *query, Coverage *coverage, Error *error);

typedef struct {
    bool has_source;     /* the unit's own file is in the index */
    Position place;      /* of the error, if that is in a file of the index */
    const char *message; /* what follows the place; without one, the whole reason */
    Slice text;          /* the line at the place */
} Diagnosis;

bool query_diagnosis(Query *query, const UnitTrouble *trouble, Diagnosis *diagnosis, Error *error);

#endif
