/* Finds out, before anything is written, which documents have each symbol. */
#include "faces/export/scip/scip.h"

#include "base/hash.h"
#include "base/path.h"
#include "faces/export/export.h"

/* A document must lie under the root, which a build folder with an @ does not. */
bool scip_takes(const Scip *scip, const char *path, const Fact *fact)
{
    if (fact->kind != FACT_OCCURRENCE || (fact->roles & ROLE_EXPANDED))
        return false;
    vector_each (build, &query_tree(scip->query)->builds)
        if (path_under(build->name, path))
            return false;
    return true;
}

/* A namespace is spelled without its id, so all those of one name are one symbol here. */
ScipSymbol *scip_symbol(Scip *scip, const Symbol *symbol)
{
    uint64_t key = scip_is_namespace(symbol) ? hash_string(symbol->qualified) : symbol->id;
    uint32_t index = map_intern(&scip->symbol_of_key, key, (uint32_t)scip->symbols.count);
    if (index == scip->symbols.count)
        vector_push(&scip->symbols, arena_allocate(&scip->symbol_memory, 1, sizeof(ScipSymbol)));
    return scip->symbols.items[index];
}

void scip_forget_symbols(Scip *scip)
{
    vector_release(&scip->symbols);
    map_release(&scip->symbol_of_key);
    arena_release(&scip->symbol_memory);
}

/* A function's own variable is also named in another file if the function includes one, or calls a
 * macro whose body has the name. */
bool scip_is_local(Scip *scip, const Symbol *symbol)
{
    const ScipSymbol *known = scip_symbol(scip, symbol);
    return (symbol->flags & SYMBOL_LOCAL) && known->home && !known->is_shared;
}

static void note_fact(void *context, const char *path, const Fact *fact)
{
    Scip *scip = context;
    if (!scip_takes(scip, path, fact))
        return;
    ScipSymbol *known = scip_symbol(scip, fact->subject.symbol);
    uint64_t document = hash_string(path);
    if (!known->first)
        known->first = document;
    known->is_shared |= known->first != document;
    bool defines = fact->roles & ROLE_DEFINITION;
    if (defines ? !known->is_defined : (fact->roles & ROLE_DECLARATION) && !known->home)
        known->home = document;
    known->is_defined |= defines;
}

bool scip_survey(Scip *scip, Error *error)
{
    FactVisitor visitor = {note_fact, export_goes_on, scip, .wants_only_names = true};
    return query_dump(scip->query, false, &visitor, error);
}
