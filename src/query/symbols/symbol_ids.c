#include "query/symbols/symbol_ids.h"

#include "query/names/internal.h"

typedef struct {
    Hashes *ids;
    Map waiting; /* from each id to the role class that it is listed at, or to 0 once it is */
    Hashes all;
} Roll;

static bool take_symbol(void *context, const StoredSymbol *stored)
{
    Roll *roll = context;
    map_put(&roll->waiting, stored->symbol.id,
            stored->definitions ? ROLE_DEFINITION : ROLE_DECLARATION);
    vector_push(&roll->all, stored->symbol.id);
    return true;
}

static void call(Roll *roll, SymbolId id, uint32_t roles)
{
    uint32_t awaited = map_get(&roll->waiting, id);
    if (awaited != NONE && awaited & roles) {
        map_put(&roll->waiting, id, 0);
        vector_push(roll->ids, id);
    }
}

static void call_file(Query *query, const StoredFile *file, Roll *roll)
{
    for (uint32_t chunk = 0; chunk < file->chunk_count; chunk++) {
        const ChunkFacts *facts = chunk_facts(query, file, chunk);
        vector_each (occurrence, &facts->occurrences)
            call(roll, occurrence->symbol, occurrence->roles);
    }
}

static void call_tags(Query *query, const StoredFile *file, Roll *roll)
{
    FoundTags tags = {0};
    for (uint32_t chunk = 0; chunk < file->chunk_count; chunk++)
        tags_in_chunk(query, file, chunk, NULL, &tags);
    vector_each (found, &tags) {
        SymbolId id = id_shown_for_tag(found);
        if (!(found->tag.flags & TAG_DECLARATION) && !map_has(&roll->waiting, id)) {
            map_put(&roll->waiting, id, 0);
            vector_push(roll->ids, id);
        }
    }
    vector_release(&tags);
}

bool query_symbol_ids(Query *query, Hashes *ids, Error *error)
{
    Roll roll = {.ids = ids};
    StoredFiles files = {0};
    STORE_READ(query, store_each_symbol, take_symbol, &roll);
    STORE_READ(query, store_files_by_prefix, "", &files);
    vector_each (file, &files) {
        if (stored_has_facts(*file))
            call_file(query, *file, &roll);
        call_tags(query, *file, &roll);
    }
    vector_sort(&roll.all, compare_u64);
    vector_each (id, &roll.all)
        call(&roll, *id, ROLE_CLASSES);
    vector_release(&files);
    vector_release(&roll.all);
    map_release(&roll.waiting);
    return query_check(query, error);
}
