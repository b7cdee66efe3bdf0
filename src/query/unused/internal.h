/* What the files that judge a symbol without uses share. Only words in files of `origin` count. */
#ifndef REFSCOPE_QUERY_UNUSED_INTERNAL_H
#define REFSCOPE_QUERY_UNUSED_INTERNAL_H

#include "query/core/internal.h"

/* verdict.c. A word that no compiler resolved, and that could mean the symbol of `home`. */
Doubt find_unresolved_name(Query *query, const Symbol *symbol, const StoredFile *home,
                           Origin origin);

/* operators.c. Code that could call an operator, a conversion or a constructor unseen. */
Doubt find_unseen_call(Query *query, SymbolEntry *function, const StoredFile *home, Origin origin);

/* positions.c. Code that needs a field or an enumerator for its place among the others. */
Doubt find_needed_position(Query *query, SymbolEntry *member, Origin origin);
/* Where the file fills `name`, or else something of no known type; 0 if that is not found. */
uint32_t line_of_fill(Query *query, const StoredFile *file, const char *name);

/* tally.c. Whoever gets tallies from these holds them, until tallies_let_go. */
Tallies *tallies_count(Query *query, TallyKind kind); /* NULL after a failure */
Tallies *tallies_hold_if_current(Tallies *tallies, const Query *query);
void tallies_let_go(Tallies *tallies); /* NULL is fine */

/* commons.c. The caller holds the result. If it is NULL, the query has failed, perhaps only because
 * it must await a count. */
Tallies *commons_take(Query *query, TallyKind kind);

#endif
