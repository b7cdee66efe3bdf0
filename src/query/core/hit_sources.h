/* Which files have hits of a symbol, and which of those a question reaches. Only hits.c, which then
 * reads the files, includes this. */
#ifndef REFSCOPE_QUERY_CORE_HIT_SOURCES_H
#define REFSCOPE_QUERY_CORE_HIT_SOURCES_H

#include "query/names/internal.h"

/* What one file has of one spelling of a wanted symbol, or of its name. */
typedef struct {
    SymbolPlace place; /* for a name, only its file */
    SymbolId spelling; /* 0 for a name */
    WordFile word;     /* its file is NULL for a spelling */
    Wanted wanted;
    bool is_left_out; /* by the reach */
} HitSource;
typedef VECTOR(HitSource) Sources;

/* Appends a symbol's sources. With `lists_all`, also those that the reach leaves out. Their chunks
 * are in `arena`. */
void sources_add(Query *query, Wanted wanted, bool lists_all, Arena *arena, Sources *sources);
/* Narrows all sources of definitions and declarations to those that a name in `from` means. */
void sources_keep_in_sight(Query *query, const StoredFile *from, Sources *sources);

#endif
