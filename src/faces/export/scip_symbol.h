/* Symbols, spelled by SCIP's grammar: a descriptor for each scope, and one for the symbol. */
#ifndef REFSCOPE_FACES_EXPORT_SCIP_SYMBOL_H
#define REFSCOPE_FACES_EXPORT_SCIP_SYMBOL_H

#include "base/arena.h"
#include "base/map.h"
#include "query/symbols/symbol.h"

/* Remembers what it has spelled. All zeroes but the query, which has begun, is a new one. */
typedef struct {
    Query *query;
    Arena arena;
    VECTOR(char *) spellings;
    Map spelling_of_id;
} ScipSpeller;

/* Valid UTF-8, which lasts as long as the speller. A failure stays with the query. */
char *scip_spell(ScipSpeller *speller, const Symbol *symbol);
void scip_speller_release(ScipSpeller *speller);

#endif
