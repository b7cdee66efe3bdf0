/* Decides whether a name is a flag in a column of a table, and which bits it stands for. */
#ifndef REFSCOPE_QUERY_TABLES_FLAGS_H
#define REFSCOPE_QUERY_TABLES_FLAGS_H

#include "query/tables/internal.h"

typedef struct {
    const Symbol *symbol;
    Constant constant;
    bool is_read; /* the constant */
} KnownName;

/* What the distinct cells of a column hold. */
typedef struct {
    Query *query;
    VECTOR(const TableCell *) cells; /* with the items of lists */
    VECTOR(KnownName) names;
    Map name_by_id;
    Map joined;    /* the ids of the flags that the definitions of its names join */
    bool combines; /* some cell joins or removes flags */
    bool is_packed, has_values;
    Strings packed_fields; /* filled only once a name is found in no cell */
} Column;

static inline uint64_t bits_of(const TableCell *cell)
{
    return strtoull(cell->value, NULL, 10); /* which takes a minus too */
}

/* The value of one of the column's own names, which is read only once. */
Constant constant_in(Column *column, const Symbol *symbol);

typedef struct {
    bool is_possible; /* some row of such a column could have it */
    uint64_t mask;    /* 0 if it is no flag */
    uint64_t value;
} Meaning;

Meaning column_meaning_of(Column *column, const Symbol *symbol);

#endif
