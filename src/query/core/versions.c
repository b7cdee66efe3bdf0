#include "query/core/versions.h"

#include "query/core/internal.h"
#include "store/versions.h"

const char *query_find_version(Arena *arena, IndexPlace place, Error *error)
{
    const char *folder = version_find(arena, place.folder, place.version, error);
    if (!folder || place.is_for_owner || !version_is_barred(folder))
        return folder;
    error_format(error,
                 "the version %s has text that is now withheld, so only the command line opens it",
                 place.version);
    return NULL;
}

Query *query_open_beside(Query *query, const char *version, bool is_for_owner, Error *error)
{
    Query *other = query_open_version(
        (IndexPlace){query->base_folder, version, query->user_folder, is_for_owner}, error);
    if (other)
        query_watch(other, query->watcher, query->watcher_context);
    return other;
}

const char *query_version(const Query *query)
{
    return query->version;
}

Strings query_versions(Query *query, bool is_for_owner)
{
    Strings names = {0};
    Error ignored;
    versions_list(&query->answers, query->base_folder, &names);
    vector_keep_if(name, &names,
                   query_find_version(&query->answers,
                                      (IndexPlace){query->base_folder, *name, NULL, is_for_owner},
                                      &ignored));
    Strings kept = {.items = answer_copy(query, &names), .count = names.count};
    vector_release(&names);
    return kept;
}

bool query_remove_version(Query *query, const char *version, Error *error)
{
    return version_remove(query->base_folder, version, error);
}

bool query_version_is_barred(const Query *query)
{
    return query->version && version_is_barred(query->index_folder);
}

static SymbolElsewhere look_in_version(Query *query, const char *version, SymbolId id)
{
    SymbolElsewhere found = {0};
    Error ignored;
    Query *other = query_open_beside(query, version, false, &ignored);
    if (other && query_begin(other, &ignored)) {
        const Symbol *symbol = NULL;
        if (query_symbol(other, id, &symbol, &ignored) && symbol) {
            const char *path = entry_home(other, entry_of(symbol)).path;
            found = (SymbolElsewhere){version, arena_string(&query->answers, symbol->qualified),
                                      path ? arena_string(&query->answers, path) : NULL};
        }
        query_end(other);
    }
    query_close(other);
    return found;
}

SymbolElsewhere query_symbol_elsewhere(Query *query, SymbolId id)
{
    enum { MOST_VERSIONS_OPENED = 8 };
    SymbolElsewhere found = {0};
    if (query->version)
        found = look_in_version(query, CURRENT_VERSION, id);
    Strings versions = query_versions(query, false);
    for (size_t i = 0; !found.version && i < MIN(versions.count, MOST_VERSIONS_OPENED); i++)
        found = look_in_version(query, versions.items[i], id);
    return found;
}

const Checkout *query_checkout(const Query *query)
{
    return &store_meta(query->store)->checkout;
}

uint64_t query_index_bytes(const Query *query)
{
    return store_meta(query->store)->index_bytes;
}
