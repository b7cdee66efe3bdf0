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

LooseNames loose_start(Facts *facts)
{
    LooseNames loose = {.facts = facts};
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
        vector_push(&loose.macros, (OwnMacro){name, occurrence->offset, occurrence->symbol});
    }
    map_release(&indexes);
    vector_merge_sort(&loose.macros, compare_macros);
    return loose;
}

SymbolId loose_own_macro(const LooseNames *loose, Slice name, uint32_t offset)
{
    const OwnMacro wanted = {symbol_id_of_name(name), offset, UINT64_MAX};
    const OwnMacro *macros = loose->macros.items;
    size_t after = 0;
    for (size_t high = loose->macros.count; after < high;) {
        size_t middle = after + ((high - after) / 2);
        if (compare_macros(&macros[middle], &wanted) <= 0)
            after = middle + 1;
        else
            high = middle;
    }
    if (after > 0 && macros[after - 1].name == wanted.name)
        return macros[after - 1].symbol;
    if (after < loose->macros.count && macros[after].name == wanted.name)
        return macros[after].symbol;
    return 0;
}

Symbol loose_open_symbol(Arena *arena, Slice name)
{
    const char *copy = arena_slice(arena, name);
    return (Symbol){symbol_id_of_name(name), KIND_MACRO, SYMBOL_OPEN, copy, copy};
}

void loose_add(LooseNames *loose, Slice name, uint32_t offset, SymbolId container)
{
    SymbolId symbol = loose_own_macro(loose, name, offset);
    if (!symbol) {
        symbol = symbol_id_of_name(name);
        if (map_add(&loose->open_names, symbol))
            vector_push(&loose->facts->symbols, loose_open_symbol(&loose->facts->arena, name));
    }
    vector_push(&loose->uses, (Occurrence){.offset = offset,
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

void loose_finish(LooseNames *loose)
{
    merge_uses(loose->facts, loose->uses.items, loose->uses.count);
    vector_release(&loose->macros);
    vector_release(&loose->uses);
    map_release(&loose->open_names);
}
