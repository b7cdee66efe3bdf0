/* What the files that judge a symbol without uses share. Only words in files of `origin` count. */
#ifndef REFSCOPE_QUERY_UNUSED_INTERNAL_H
#define REFSCOPE_QUERY_UNUSED_INTERNAL_H

#include "query/core/internal.h"

/* verdict.c. A word that no compiler resolved, and that could mean the symbol of `home`. */
Doubt find_unresolved_name(Query *query, const Symbol *symbol, const StoredFile *home,
                           Origin origin);

/* operators.c. Code that could call an operator, a conversion or a constructor unseen. */
Doubt find_unseen_call(Query *query, SymbolEntry *function, const StoredFile *home, Origin origin);

#endif
