/* All the symbols of the index. */
#ifndef REFSCOPE_QUERY_SYMBOLS_SYMBOL_IDS_H
#define REFSCOPE_QUERY_SYMBOLS_SYMBOL_IDS_H

#include "query/core/query.h"

/* Appends each id once to the caller's own `ids`, in the order of the first definitions, else
 * declarations. The rest come last. They include every id for which query_symbol has a symbol, and
 * some for which it has none. */
bool query_symbol_ids(Query *query, Hashes *ids, Error *error);

#endif
