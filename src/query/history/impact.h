/* What depends on the symbols that a change touches. */
#ifndef REFSCOPE_QUERY_HISTORY_IMPACT_H
#define REFSCOPE_QUERY_HISTORY_IMPACT_H

#include "query/history/touched.h"

typedef struct {
    Results results;      /* one page, symbol by symbol, and for each in order of path and line */
    const size_t *counts; /* for each symbol, its results on all pages */
    size_t files;         /* that have any */
} Impact;

/* The definitions, uses, callers, overriders and derived classes of each symbol. What is known only
 * by name has its uses by name, unless `reach` is REACH_BUILT. */
bool query_impact(Query *query, const TouchedSymbols *touched, Reach reach, Paging paging,
                  Impact *impact, Error *error);

#endif
