/* How much of the tree the index covers, and where the errors of its units stand. */
#ifndef REFSCOPE_QUERY_BROWSE_HEALTH_H
#define REFSCOPE_QUERY_BROWSE_HEALTH_H

#include "query/core/query.h"

/* What the CodeCoverage of IndexStatus leaves open. */
typedef struct {
    FileCount written, generated; /* the tree's own, which a built unit read */
    FileCount outside;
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
