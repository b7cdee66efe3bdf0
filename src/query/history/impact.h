/* What a change touches. The caller brings the old text, since this folder knows no git. */
#ifndef REFSCOPE_QUERY_HISTORY_IMPACT_H
#define REFSCOPE_QUERY_HISTORY_IMPACT_H

#include "base/map.h"
#include "query/core/results.h"

/* All zeroes is none. */
typedef struct {
    VECTOR(const Symbol *) symbols; /* each once, in the order that they were met */
    Map ids;
} TouchedSymbols;

void touched_symbols_release(TouchedSymbols *touched);

/* Adds the symbols whose definitions or declarations differ between two texts of a file. `text`
 * must have the lines of the indexed one. Local symbols and namespaces are left out. */
bool query_touched(Query *query, const char *path, Slice old_text, Slice text,
                   TouchedSymbols *touched, Error *error);

/* The symbols' definitions, uses, callers, overriders and derived classes, as one list in order of
 * path, line and column. */
bool query_impact(Query *query, SymbolList symbols, Paging paging, Results *results, Error *error);

#endif
