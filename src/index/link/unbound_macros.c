#include "index/link/unbound_macros.h"

#include "base/sort.h"

static inline int compare_macros(const void *left, const void *right)
{
    const OwnMacro *a = left;
    const OwnMacro *b = right;
    if (a->name != b->name)
        return COMPARE(a->name, b->name);
    return a->offset != b->offset ? COMPARE(a->offset, b->offset) : COMPARE(a->symbol, b->symbol);
}

UnboundNames unbound_start(Facts *facts)
{
    UnboundNames unbound = {.facts = facts};
    Map indexes = {0};
    vector_each (symbol, &facts->symbols)
        if (symbol->kind == KIND_MACRO && !(symbol->flags & SYMBOL_OPEN))
            map_put(&indexes, symbol->id, (uint32_t)(symbol - facts->symbols.items));
    vector_each (occurrence, &facts->occurrences) {
        uint32_t index =
            occurrence->roles & ROLE_DEFINITION ? map_get(&indexes, occurrence->symbol) : NONE;
        if (index == NONE)
            continue;
        SymbolId name = symbol_id_of_name(slice_of(facts->symbols.items[index].name));
        vector_push(&unbound.macros, (OwnMacro){name, occurrence->offset, occurrence->symbol});
    }
    map_release(&indexes);
    vector_merge_sort(&unbound.macros, compare_macros);
    return unbound;
}

SymbolId unbound_own_macro(const UnboundNames *unbound, Slice name, uint32_t offset)
{
    const OwnMacro wanted = {symbol_id_of_name(name), offset, UINT64_MAX};
    const OwnMacro *macros = unbound->macros.items;
    size_t after = vector_lower_bound(&unbound->macros, &wanted, compare_macros);
    if (after > 0 && macros[after - 1].name == wanted.name)
        return macros[after - 1].symbol;
    if (after < unbound->macros.count && macros[after].name == wanted.name)
        return macros[after].symbol;
    return 0;
}

Symbol unbound_open_symbol(Arena *arena, Slice name)
{
    const char *copy = arena_slice(arena, name);
    return (Symbol){symbol_id_of_name(name), KIND_MACRO, SYMBOL_OPEN, copy, copy};
}

void unbound_add(UnboundNames *unbound, Slice name, uint32_t offset, SymbolId container)
{
    SymbolId symbol = unbound_own_macro(unbound, name, offset);
    if (!symbol) {
        symbol = symbol_id_of_name(name);
        if (map_add(&unbound->open_names, symbol))
            vector_push(&unbound->facts->symbols,
                        unbound_open_symbol(&unbound->facts->arena, name));
    }
    vector_push(&unbound->uses, (Occurrence){.offset = offset,
                                             .length = (uint32_t)name.length,
                                             .roles = ROLE_USE,
                                             .symbol = symbol,
                                             .container = container});
}

/* From the back, so that it needs no second array. */
static void merge_uses(Facts *facts, const Occurrence *uses, size_t count)
{
    vector_reserve(&facts->occurrences, count);
    Occurrence *merged = facts->occurrences.items;
    size_t known = facts->occurrences.count;
    facts->occurrences.count += count;
    while (count) {
        size_t place = known + count - 1;
        if (known && merged[known - 1].offset > uses[count - 1].offset)
            merged[place] = merged[--known];
        else
            merged[place] = uses[--count];
    }
}

void unbound_finish(UnboundNames *unbound)
{
    merge_uses(unbound->facts, unbound->uses.items, unbound->uses.count);
    vector_release(&unbound->macros);
    vector_release(&unbound->uses);
    map_release(&unbound->open_names);
}
