/* What is done to a file's facts as a whole. Each loop is written once, as a macro, and FACT_KINDS
 * repeats it for every kind with that kind's functions from facts/kinds.h. */
#include "facts/kinds.h"

#include "base/hash.h"
#include "base/sort.h"

void facts_release(Facts *facts)
{
    arena_release(&facts->arena);
    vector_release(&facts->symbols);
#define RELEASE(tag, Type, kind, name) vector_release(&facts->name);
    FACT_KINDS(RELEASE)
}

typedef struct {
    Map *named;
    Hashes *ids;
    NamedSymbols last;
} Naming;

/* Neighbours often name the same symbol, above all as their container, which saves a look-up. */
static inline void add_named(Naming *naming, SymbolId id, SymbolId last)
{
    if (id && id != last && map_add(naming->named, id) && naming->ids)
        vector_push(naming->ids, id);
}

static inline void add_named_pair(Naming *naming, NamedSymbols symbols)
{
    add_named(naming, symbols.first, naming->last.first);
    add_named(naming, symbols.second, naming->last.second);
    naming->last = symbols;
}

void facts_find_named_symbols(const Facts *facts, Map *named, Hashes *ids)
{
    Naming naming = {.named = named, .ids = ids};
#define ADD_NAMED(tag, Type, kind, name)                                                           \
    vector_each (fact, &facts->name)                                                               \
        add_named_pair(&naming, kind##_symbols(fact));
    FACT_KINDS(ADD_NAMED)
}

static inline int compare_symbols(const void *left, const void *right)
{
    const Symbol *a = left;
    const Symbol *b = right;
    ORDER_BY(id);
    ORDER_BY(kind);
    return strcmp(a->qualified, b->qualified);
}

static void normalize_symbols(Facts *facts)
{
    Map named = {0};
    map_reserve(&named, facts->symbols.count);
    facts_find_named_symbols(facts, &named, NULL);
    vector_merge_sort(&facts->symbols, compare_symbols);
    Symbol *items = facts->symbols.items;
    size_t kept = 0;
    for (size_t i = 0; i < facts->symbols.count; i++) {
        if (kept && items[kept - 1].id == items[i].id)
            items[kept - 1].flags |= items[i].flags;
        else if (map_has(&named, items[i].id))
            items[kept++] = items[i];
    }
    facts->symbols.count = kept;
    map_release(&named);
}

#define DEFINE_NORMALIZE(tag, Type, kind, name)                                                    \
    static void normalize_##name(Type##Rows *list)                                                 \
    {                                                                                              \
        vector_merge_sort(list, kind##_compare);                                                   \
        size_t kept = 0;                                                                           \
        for (size_t i = 0; i < list->count; i++)                                                   \
            if (!kept || !kind##_join(&list->items[kept - 1], &list->items[i]))                    \
                list->items[kept++] = list->items[i];                                              \
        list->count = kept;                                                                        \
    }
FACT_KINDS(DEFINE_NORMALIZE)

void facts_normalize(Facts *facts)
{
#define NORMALIZE(tag, Type, kind, name) normalize_##name(&facts->name);
    FACT_KINDS(NORMALIZE)
    normalize_symbols(facts);
}

void facts_fit(Facts *facts, uint32_t size)
{
#define FIT(tag, Type, kind, name)                                                                 \
    vector_keep_if(fact, &facts->name, (fact->part = 0, kind##_fit(fact, size)));
    FACT_KINDS(FIT)
    vector_keep_if(symbol, &facts->symbols, symbol->id && symbol->kind < KIND_COUNT);
}

/* The digest is of the facts' rows, which hold every field. Only the occurrences are hashed as they
 * lie in memory, which is several times quicker: they have neither padding nor pointers. */
uint64_t facts_digest(const Facts *facts)
{
    uint64_t digest = hash_slice((Slice){(const char *)facts->occurrences.items,
                                         facts->occurrences.count * sizeof(Occurrence)});
    Facts others = *facts;
    others.occurrences.count = 0;
    Buffer rows = {0};
    RowWriter writer = {.out = &rows};
#define PUT_ROWS(tag, Type, kind, name)                                                            \
    rows_put_##name(&writer, others.name.items, others.name.count);
    FACT_KINDS(PUT_ROWS)
    vector_each (id, &writer.ids)
        wire_put_hash(&rows, *id);
    digest = hash_add_slice(digest, buffer_slice(&rows));
    row_writer_release(&writer);
    buffer_release(&rows);
    vector_each (symbol, &facts->symbols) {
        const uint64_t parts[] = {digest,
                                  symbol->id,
                                  symbol->kind,
                                  symbol->flags,
                                  hash_string(symbol->name),
                                  hash_string(symbol->qualified)};
        digest = hash_slice((Slice){(const char *)parts, sizeof parts});
    }
    return digest;
}

static int compare_symbol_ids(const void *left, const void *right)
{
    return COMPARE(((const Symbol *)left)->id, ((const Symbol *)right)->id);
}

void facts_compact(Facts *facts, size_t *kept)
{
    enum { FEWEST_WORTH_COMPACTING = 1 << 20 };
    if (facts->occurrences.count < MAX(*kept * 2, FEWEST_WORTH_COMPACTING))
        return;
    facts_normalize(facts);
    *kept = facts->occurrences.count;
}

const Symbol *facts_symbol(const Facts *facts, SymbolId id)
{
    const Symbol wanted = {.id = id};
    if (!facts->symbols.count)
        return NULL;
    return bsearch(&wanted, facts->symbols.items, facts->symbols.count, sizeof wanted,
                   compare_symbol_ids);
}
