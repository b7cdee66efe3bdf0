/* Keeps a SymbolEntry for each symbol that a Query has met, so that each is read from the store
 * once.
 *
 * This file also hides open symbols from users. Where a file says `struct node *` with no
 * definition in sight, the index stores a use of an *open* symbol, which stands for every
 * `struct node` that is defined. Each of those is its *twin*.
 *
 * So there are two directions. The *meanings* of a stored symbol are those that users see for
 * it: the twins of an open symbol that has any, and otherwise itself. The *spellings* of a
 * symbol are the stored ones whose occurrences count for it: itself, and the open symbols that
 * stand for it. */
#include "query/names/internal.h"

enum { ENTRIES_WORTH_KEEPING = 100000 };

SymbolEntry *entry_adopt(Query *query, const StoredSymbol *stored)
{
    uint32_t fresh = (uint32_t)query->entries.count;
    uint32_t index = map_intern(&query->entry_of_id, stored->symbol.id, fresh);
    if (index != fresh)
        return query->entries.items[index];

    Arena *memory = &query->entry_memory;
    SymbolEntry *entry = arena_allocate(memory, 1, sizeof *entry);
    *entry = (SymbolEntry){.symbol = stored->symbol,
                           .definitions = stored->definitions,
                           .declarations = stored->declarations,
                           .uses = stored->uses,
                           .has_twins = stored->has_twins};
    entry->symbol.name = arena_string(memory, stored->symbol.name);
    entry->symbol.qualified = arena_string(memory, stored->symbol.qualified);
    vector_push(&query->entries, entry);
    return entry;
}

SymbolEntry *entry_find(Query *query, SymbolId id)
{
    if (!id)
        return NULL;
    uint32_t index = map_get(&query->entry_of_id, id);
    if (index != NONE)
        return query->entries.items[index];
    Arena scratch = {0};
    StoredSymbol stored = {0};
    STORE_READ(query, store_symbol, id, &scratch, &stored);
    SymbolEntry *entry = stored.symbol.id && !query->failed ? entry_adopt(query, &stored) : NULL;
    arena_release(&scratch);
    return entry ? entry : entry_of_name_id(query, id);
}

void entries_forget(Query *query)
{
    arena_release(&query->entry_memory);
    vector_release(&query->entries);
    map_release(&query->entry_of_id);
}

void entries_trim(Query *query)
{
    if (query->entries.count > ENTRIES_WORTH_KEEPING)
        entries_forget(query);
}

static void read_related(Query *query, SymbolId id, RelationKind kind, Direction direction,
                         Hashes *ids)
{
    if (query->follows_only_built && kind != RELATION_TWIN)
        STORE_READ(query, store_related_in_build, kind, id, direction == FORWARD, ids);
    else if (direction == FORWARD)
        STORE_READ(query, store_related_from, kind, id, ids);
    else
        STORE_READ(query, store_related_to, kind, id, ids);
}

/* The entries of `ids`, which it releases. */
static EntryList keep_list(Query *query, Hashes *ids)
{
    SymbolEntry **items =
        (SymbolEntry **)arena_allocate(&query->entry_memory, ids->count, sizeof(SymbolEntry *));
    size_t count = 0;
    vector_each (id, ids)
        if ((items[count] = entry_find(query, *id)))
            count++;
    vector_release(ids);
    return (EntryList){items, count};
}

EntryList meanings_of(Query *query, SymbolId id)
{
    SymbolEntry *entry = entry_find(query, id);
    if (!entry)
        return (EntryList){0};
    if (!entry->knows_meanings) {
        bool is_open = entry->symbol.flags & SYMBOL_OPEN;
        Hashes ids = {0};
        /* A guess must not add to what a built file's name means. */
        if (is_open && entry->has_twins)
            STORE_READ(query, store_related_in_build, RELATION_TWIN, id, false, &ids);
        if (is_open && entry->has_twins && !ids.count)
            read_related(query, id, RELATION_TWIN, BACKWARD, &ids);
        else if (!ids.count && !symbol_is_bare_name(&entry->symbol))
            vector_push(&ids, id);
        entry->meanings = keep_list(query, &ids);
        entry->knows_meanings = true;
    }
    return entry->meanings;
}

static void add_if_meaningless(Query *query, SymbolId id, Hashes *ids)
{
    if (!meanings_of(query, id).count)
        vector_push(ids, id);
}

EntryList entry_spellings(Query *query, SymbolEntry *entry)
{
    if (!entry->knows_spellings) {
        Hashes ids = {0};
        vector_push(&ids, entry->symbol.id);
        /* As in `#ifdef CONFIG_X` while that is off: the compiler saw the name, but no macro. */
        if (entry_is_by_name(entry) && !entry->tag_file && (entry->classes & CLASS_ORDINARY))
            add_if_meaningless(query, symbol_id_of_name(slice_of(entry->symbol.name)), &ids);
        else
            read_related(query, entry->symbol.id, RELATION_TWIN, FORWARD, &ids);
        entry->spellings = keep_list(query, &ids);
        entry->knows_spellings = true;
    }
    return entry->spellings;
}

uint32_t entry_own_count(const SymbolEntry *entry, uint32_t role_class)
{
    if (role_class == ROLE_USE)
        return entry->uses;
    return role_class == ROLE_DEFINITION ? entry->definitions : entry->declarations;
}

bool entry_has(Query *query, SymbolEntry *entry, uint32_t role_class)
{
    if (entry_own_count(entry, role_class))
        return true;
    EntryList spellings = entry_spellings(query, entry);
    for (size_t i = 0; i < spellings.count; i++)
        if (entry_own_count(spellings.items[i], role_class))
            return true;
    return false;
}

/* Appends the symbols one step away that are not yet in `seen`. */
static void add_unseen(Query *query, SymbolEntry *entry, RelationKind kind, Direction direction,
                       Map *seen, Entries *out)
{
    Hashes ids = {0};
    EntryList spellings = entry_spellings(query, entry);
    for (size_t i = 0; i < spellings.count; i++)
        read_related(query, spellings.items[i]->symbol.id, kind, direction, &ids);
    vector_each (id, &ids) {
        EntryList meanings = meanings_of(query, *id);
        for (size_t i = 0; i < meanings.count; i++)
            if (map_add(seen, meanings.items[i]->symbol.id))
                vector_push(out, meanings.items[i]);
    }
    vector_release(&ids);
}

void add_related(Query *query, SymbolEntry *entry, RelationKind kind, Direction direction,
                 Entries *out)
{
    Map seen = {0};
    add_unseen(query, entry, kind, direction, &seen, out);
    map_release(&seen);
}

size_t count_related(Query *query, SymbolEntry *entry, RelationKind kind, Direction direction)
{
    Entries related = {0};
    add_related(query, entry, kind, direction, &related);
    size_t count = related.count;
    vector_release(&related);
    return count;
}

void add_reachable(Query *query, SymbolEntry *entry, RelationKind kind, Direction direction,
                   Entries *out)
{
    Map seen = {0};
    map_add(&seen, entry->symbol.id);
    size_t next = out->count;
    add_unseen(query, entry, kind, direction, &seen, out);
    while (next < out->count)
        add_unseen(query, out->items[next++], kind, direction, &seen, out);
    map_release(&seen);
}

static int compare_entries(const void *left_item, const void *right_item)
{
    const Symbol *left = &(*(SymbolEntry *const *)left_item)->symbol;
    const Symbol *right = &(*(SymbolEntry *const *)right_item)->symbol;
    int order = strcmp(left->qualified, right->qualified);
    return order ? order : COMPARE(left->id, right->id);
}

void entries_sort(Entries *entries)
{
    vector_sort_unique(entries, compare_entries);
}

bool entries_hold(const Entries *sorted, const SymbolEntry *entry)
{
    return sorted->count && bsearch((const void *)&entry, (const void *)sorted->items,
                                    sorted->count, sizeof(SymbolEntry *), compare_entries);
}

SymbolList entries_to_list(Query *query, const Entries *entries)
{
    const Symbol **items =
        (const Symbol **)arena_allocate(&query->answers, entries->count, sizeof(Symbol *));
    for (size_t i = 0; i < entries->count; i++)
        items[i] = &entries->items[i]->symbol;
    return (SymbolList){.items = items, .count = entries->count};
}

SymbolList entries_finish(Query *query, Entries *entries)
{
    entries_sort(entries);
    SymbolList list = entries_to_list(query, entries);
    vector_release(entries);
    return list;
}
