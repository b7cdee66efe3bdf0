/* All the symbols of the index. */
#ifndef REFSCOPE_QUERY_SYMBOLS_SYMBOL_IDS_H
#define REFSCOPE_QUERY_SYMBOLS_SYMBOL_IDS_H

#include "query/core/query.h"

/* Appends each id once to the caller's own `ids`, in the order of the first definitions, else
 * declarations. The rest come last. They include every symbol of the compiler's and the symbol of
 * every definition by name, and some ids for which query_symbol has none. */
bool query_symbol_ids(Query *query, Hashes *ids, Error *error);

#endif
