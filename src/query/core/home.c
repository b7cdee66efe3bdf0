/* Where a symbol is listed, and where a click on one of its uses leads. Each answer is kept in the
 * entry, since a page asks about the same symbols again and again. */
#include "query/names/internal.h"

static bool is_named_like_an_option(const SymbolEntry *entry)
{
    return string_starts_with(entry->symbol.name, "CONFIG_");
}

/* The compiler's count is right unless a guess or a name has a say. */
static bool has_plain_definition(Query *query, const SymbolEntry *entry)
{
    bool may_rank_higher =
        is_named_like_an_option(entry) ||
        (entry->symbol.kind == KIND_FUNCTION && !(entry->symbol.flags & SYMBOL_INTERNAL));
    return entry->definitions == 1 && !entry_is_by_name(entry) &&
           !(may_rank_higher && store_meta(query->store)->has_names);
}

size_t entry_definitions(Query *query, SymbolEntry *entry)
{
    if (entry->knows_definitions)
        return entry->usual_definitions;
    if (has_plain_definition(query, entry) || (entry_is_by_name(entry) && entry->definitions > 1))
        entry->usual_definitions = entry->definitions;
    else
        entry->usual_definitions = hits_count(query, entry, ROLE_DEFINITION);
    entry->knows_definitions = true;
    return entry->usual_definitions;
}

uint32_t entry_home_class(Query *query, SymbolEntry *entry, Reach reach)
{
    Wanted built = {.entry = entry, .role_class = ROLE_DEFINITION, .reach = REACH_BUILT};
    bool is_defined = reach == REACH_BUILT ? hits_total(query, built, (HitFilter){0})
                                           : entry_definitions(query, entry);
    return is_defined ? ROLE_DEFINITION : ROLE_DECLARATION;
}

Hit entry_option(Query *query, SymbolEntry *entry)
{
    WordFiles files = {0};
    Hits hits = {0};
    Wanted wanted = {.entry = entry, .role_class = ROLE_DEFINITION};
    if (is_named_like_an_option(entry))
        name_files(query, &wanted, &files);
    vector_each (word, &files)
        if (!hits.count && word->kinds & 1U << KIND_OPTION)
            name_hits(query, word, &wanted, &hits);
    Hit first = hits.count ? hits.items[0] : (Hit){0};
    vector_release(&hits);
    vector_release(&files);
    return first;
}

static void settle_home(Query *query, SymbolEntry *entry, const Hit *hit)
{
    if (hit->file) {
        entry->home = position_at(query, hit->file, hit->offset);
        entry->home_basis = hit_basis(hit);
    }
    entry->knows_home = true;
}

void entry_note_definition(Query *query, const StoredFile *file, const Occurrence *occurrence)
{
    SymbolEntry *entry =
        occurrence->roles & ROLE_DEFINITION ? entry_find(query, occurrence->symbol) : NULL;
    if (entry && !entry->knows_home && has_plain_definition(query, entry))
        settle_home(query, entry, &(Hit){.file = file, .offset = occurrence->offset});
}

Position entry_home(Query *query, SymbolEntry *entry)
{
    if (!entry->knows_home) {
        Hit hit = entry_option(query, entry);
        if (!hit.file)
            hit = hits_first(query, entry, entry_home_class(query, entry, REACH_USUAL));
        settle_home(query, entry, &hit);
    }
    return entry->home;
}

const StoredFile *entry_home_file(Query *query, SymbolEntry *entry)
{
    if (entry->knows_home_file)
        return entry->home_file;
    Arena arena = {0};
    SymbolPlaces places = {0};
    STORE_READ(query, store_places, entry->symbol.id, HOLDS_DEFINITION, &arena, &places);
    STORE_READ(query, store_places, entry->symbol.id, HOLDS_DECLARATION, &arena, &places);
    vector_each (place, &places)
        if (!entry->home_file && tree_holds(place->file->path))
            entry->home_file = place->file;
    vector_release(&places);
    arena_release(&arena);
    entry->knows_home_file = true;
    return entry->home_file;
}
