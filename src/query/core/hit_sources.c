#include "query/core/hit_sources.h"

static Basis source_basis(const HitSource *source)
{
    return source->word.file ? BASIS_NAME : file_basis(source->place.file);
}

/* Marks which of one symbol's sources, from `first` on, its reach leaves out. */
static void apply_reach(Query *query, Wanted wanted, Sources *sources, size_t first)
{
    bool defines = wanted.role_class == ROLE_DEFINITION;
    Basis best = BASIS_NAME;
    /* A kernel's memcpy is the one in its own architecture's assembler, and not all the others. */
    bool has_one_in_the_build = false;
    for (size_t i = first; i < sources->count; i++) {
        const HitSource *source = &sources->items[i];
        best = MIN(best, source_basis(source));
        has_one_in_the_build |= defines && source->word.file && !entry_is_by_name(wanted.entry) &&
                                tags_rank_as_built(query, &source->word);
    }
    for (size_t i = first; i < sources->count; i++) {
        HitSource *source = &sources->items[i];
        Basis basis = source_basis(source);
        bool is_usual = basis != BASIS_NAME && (!defines || basis == best);
        if (defines && basis == BASIS_NAME)
            is_usual = (best == BASIS_NAME && !has_one_in_the_build) ||
                       tags_rank_as_built(query, &source->word);
        const bool is_reached[] = {[REACH_USUAL] = is_usual,
                                   [REACH_BUILT] = basis == BASIS_BUILT,
                                   [REACH_EVERYWHERE] = true,
                                   [REACH_ELSEWHERE] = !is_usual};
        source->is_left_out = !is_reached[wanted.reach];
    }
}

static void add_stored_sources(Query *query, Wanted wanted, Arena *arena, Sources *sources)
{
    SymbolPlaces places = {0};
    EntryList spellings = entry_spellings(query, wanted.entry);
    for (size_t i = 0; i < spellings.count; i++) {
        SymbolId spelling = spellings.items[i]->symbol.id;
        places.count = 0;
        STORE_READ(query, store_places, spelling, wanted.role_class, arena, &places);
        vector_each (place, &places)
            vector_push(sources,
                        (HitSource){.place = *place, .spelling = spelling, .wanted = wanted});
    }
    vector_release(&places);
}

/* Whether a file with tags of the right name has one of the right scope. A shared name needs no
 * look, and may have thousands. */
static bool has_wanted_tag(Query *query, const WordFile *word, const Wanted *wanted)
{
    if (wanted->role_class == ROLE_USE || wanted->is_bare_name ||
        (entry_is_by_name(wanted->entry) && !wanted->entry->tag_file))
        return true;
    Hits hits = {0};
    name_hits(query, word, wanted, &hits);
    bool has_one = hits.count > 0;
    vector_release(&hits);
    return has_one;
}

void sources_add(Query *query, Wanted wanted, bool lists_all, Arena *arena, Sources *sources)
{
    size_t first = sources->count;
    add_stored_sources(query, wanted, arena, sources);
    bool may_be_usual = wanted.role_class == ROLE_DEFINITION && wanted.reach == REACH_USUAL;
    WordFiles words = {0};
    if (lists_all || may_be_usual || wanted.reach >= REACH_EVERYWHERE)
        name_files(query, &wanted, &words);
    bool is_outranked = may_be_usual && !lists_all && sources->count > first;
    vector_each (word, &words)
        if ((!is_outranked || tags_rank_as_built(query, word)) &&
            has_wanted_tag(query, word, &wanted))
            vector_push(sources,
                        (HitSource){.place.file = word->file, .word = *word, .wanted = wanted});
    vector_release(&words);
    apply_reach(query, wanted, sources, first);
    if (!lists_all)
        vector_keep_if(source, sources, !source->is_left_out);
}

/* A guessed file that defines a function itself means that one, and not the built one. */
static void prefer_own_definitions(const StoredFile *from, Sources *sources)
{
    Map defined = {0};
    vector_each (source, sources)
        if (source->wanted.role_class == ROLE_DEFINITION && source->place.file == from &&
            source->wanted.reach == REACH_USUAL)
            map_add(&defined, source->wanted.entry->symbol.id);
    vector_each (source, sources)
        if (map_has(&defined, source->wanted.entry->symbol.id))
            source->is_left_out = source->place.file != from;
    map_release(&defined);
}

/* A use leads to the declarations that its own unit saw, and not to those of the host's library. */
void sources_keep_in_sight(Query *query, const StoredFile *from, Sources *sources)
{
    if (from->role == FILE_GUESSED)
        prefer_own_definitions(from, sources);
    Map seen = {0};
    vector_each (source, sources)
        if (source->wanted.role_class == ROLE_DECLARATION && sources->count > 1 &&
            file_is_included(query, from, source->place.file))
            map_add(&seen, source->wanted.entry->symbol.id);
    vector_keep_if(source, sources,
                   source->is_left_out || !map_has(&seen, source->wanted.entry->symbol.id) ||
                       file_is_included(query, from, source->place.file));
    map_release(&seen);
}
