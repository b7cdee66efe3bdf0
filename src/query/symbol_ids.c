#include "query/symbol_ids.h"

#include "query/internal.h"

static bool take_id(void *context, const StoredSymbol *stored)
{
    Hashes *ids = context;
    vector_push(ids, stored->symbol.id);
    return true;
}

bool query_symbol_ids(Query *query, Hashes *ids, Error *error)
{
    ids->count = 0;
    STORE_READ(query, store_each_symbol, take_id, ids);
    vector_sort(ids, compare_u64);
    return query_check(query, error);
}
