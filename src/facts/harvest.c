#include "facts/harvest.h"

#include <assert.h>

void harvest_release(Harvest *harvest)
{
    vector_each (facts, &harvest->files)
        facts_release(facts);
    vector_release(&harvest->files);
    vector_release(&harvest->symbols);
    map_release(&harvest->symbol_by_id);
    arena_release(&harvest->arena);
}

Facts *harvest_file(Harvest *harvest, uint32_t file)
{
    vector_fill(&harvest->files, file + 1, (Facts){0});
    return &harvest->files.items[file];
}

void harvest_symbol(Harvest *harvest, Symbol symbol)
{
    uint32_t at = map_intern(&harvest->symbol_by_id, symbol.id, (uint32_t)harvest->symbols.count);
    if (at == harvest->symbols.count)
        vector_push(&harvest->symbols, symbol);
    else
        harvest->symbols.items[at].flags |= symbol.flags;
}

const Symbol *harvest_find_symbol(const Harvest *harvest, SymbolId id)
{
    uint32_t at = map_get(&harvest->symbol_by_id, id);
    return at == NONE ? NULL : &harvest->symbols.items[at];
}

Facts *harvest_finish_file(Harvest *harvest, uint32_t file)
{
    Facts *facts = harvest_file(harvest, file);
    Map named = {0};
    Hashes ids = {0};
    facts_find_named_symbols(facts, &named, &ids);
    vector_each (id, &ids) {
        const Symbol *symbol = harvest_find_symbol(harvest, *id);
        assert(symbol);
        vector_push(&facts->symbols, *symbol);
    }
    vector_release(&ids);
    map_release(&named);
    facts_normalize(facts);
    return facts;
}
