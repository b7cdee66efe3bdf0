/* From generated code back to what it was generated from: a TableGen record, or the line that a
 * #line directive names. And from a `def` forward to its records. docs/tablegen.md has the rules.
 */
#ifndef REFSCOPE_QUERY_ORIGINS_ORIGIN_H
#define REFSCOPE_QUERY_ORIGINS_ORIGIN_H

#include "query/core/results.h"

typedef struct {
    uint64_t root;         /* the id of the run of TableGen that made it */
    const char *root_path; /* the file that was run */
    const char *name;
} RecordName;

typedef struct {
    RecordName record;     /* its name is NULL for the origin that a #line gives */
    const Position *steps; /* the `def`, then each `defm` outward; their columns are 0 */
    size_t step_count;     /* 0 if there is no origin */
} Provenance;

bool query_origin_of_symbol(Query *query, const Symbol *symbol, Provenance *origin, Error *error);
/* For a table's row, from its place and label. */
bool query_origin_of_row(Query *query, Position place, const char *label, Provenance *origin,
                         Error *error);

/* The steps of every origin, as results. A `place` with a path is where the user pointed. Its row
 * counts if none of `symbols` has a record, and a #line above it counts before theirs. */
bool query_origins(Query *query, SymbolList symbols, Position place, Paging paging,
                   Results *results, Error *error);

/* The record's name is NULL if the root has none of that name. */
bool query_record_origin(Query *query, uint64_t root, const char *name, Provenance *origin,
                         Error *error);

typedef struct {
    const RecordName *items;
    size_t count;
} RecordNames;

/* The records that a `def` or a `defm` makes, by root and name. None for any other symbol. */
bool query_records_of(Query *query, const Symbol *symbol, RecordNames *records, Error *error);
/* The C and C++ symbols whose origin is one of `records`. */
bool query_generated_by(Query *query, RecordNames records, SymbolList *symbols, Error *error);
/* Adds to `symbols` their counterparts, whose uses count for them too. Those of a `def` or a `defm`
 * are all that it generated. That of a generated symbol is its record, if the two have one name. */
bool query_with_counterparts(Query *query, SymbolList *symbols, Error *error);

#endif
