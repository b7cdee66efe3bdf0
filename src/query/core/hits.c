/* Finds the occurrences of symbols, a page at a time. The store says which chunks of which files
 * hold a symbol, and how often it occurs in each file, so a file that lies off the page is counted
 * without being read. */
#include "query/core/internal.h"

#include "base/sort.h"

/* What one file has of one spelling of a wanted symbol. */
typedef struct {
    SymbolPlace place;
    SymbolId spelling;
    Wanted wanted;
} HitSource;
typedef VECTOR(HitSource) Sources;

typedef struct {
    Query *query;
    uint32_t roles;
    Paging paging;
    size_t total; /* so far */
    Hits *page;

    /* Room that is used again for each file and chunk. */
    ChunkFacts facts;
    Hits found;
} Search;

static int compare_files(const StoredFile *left, const StoredFile *right)
{
    return left == right ? 0 : strcmp(left->path, right->path);
}

static int compare_places(const Hit *left, const Hit *right)
{
    int order = compare_files(left->file, right->file);
    if (!order)
        order = COMPARE(left->offset, right->offset);
    if (!order && left->entry != right->entry)
        order = strcmp(left->entry->symbol.qualified, right->entry->symbol.qualified);
    return order ? order : COMPARE(left->entry->symbol.id, right->entry->symbol.id);
}

/* Of the hits of one symbol and place, the nearest and plainest comes first. */
static int compare_hits(const void *left_item, const void *right_item)
{
    const Hit *left = left_item;
    const Hit *right = right_item;
    int order = compare_places(left, right);
    if (!order)
        order = COMPARE(left->depth, right->depth);
    if (!order)
        order = COMPARE(left->indirect, right->indirect);
    if (!order)
        order = COMPARE(left->roles & ROLE_IMPLICIT, right->roles & ROLE_IMPLICIT);
    if (!order)
        order = COMPARE(right->length, left->length);
    return order ? order : COMPARE(right->container, left->container);
}

void hits_merge(Hits *hits)
{
    vector_sort(hits, compare_hits);
    size_t kept = 0;
    vector_each (hit, hits) {
        if (kept && compare_places(&hits->items[kept - 1], hit) == 0)
            hits->items[kept - 1].roles |= hit->roles & ~(uint32_t)ROLE_IMPLICIT;
        else
            hits->items[kept++] = *hit;
    }
    hits->count = kept;
}

static int compare_sources(const void *left_item, const void *right_item)
{
    const HitSource *left = left_item;
    const HitSource *right = right_item;
    int order = compare_files(left->place.file, right->place.file);
    return order ? order : COMPARE(left->spelling, right->spelling);
}

static void add_sources(Query *query, Wanted wanted, Arena *arena, Sources *sources)
{
    SymbolPlaces places = {0};
    EntryList spellings = entry_spellings(query, wanted.entry);
    for (size_t i = 0; i < spellings.count; i++) {
        SymbolId spelling = spellings.items[i]->symbol.id;
        places.count = 0;
        STORE_READ(query, store_places, spelling, wanted.role_class, arena, &places);
        vector_each (place, &places)
            vector_push(sources, (HitSource){*place, spelling, wanted});
    }
    vector_release(&places);
}

/* How many hits a source has, or SIZE_MAX if only reading it can tell. */
static size_t stored_count(const HitSource *source, uint32_t roles)
{
    const PlaceCounts *counts = &source->place.counts;
    if (source->wanted.role_class == ROLE_USE)
        return uses_in_role(counts, roles);
    if (roles)
        return SIZE_MAX;
    return source->wanted.role_class == ROLE_DEFINITION ? counts->definitions
                                                        : counts->declarations;
}

/* The same for all the sources of one file. Two spellings of a symbol may share places. */
static size_t stored_total(const HitSource *sources, size_t count, uint32_t roles)
{
    Map symbols = {0};
    size_t total = 0;
    for (size_t i = 0; i < count && total != SIZE_MAX; i++) {
        size_t more = stored_count(&sources[i], roles);
        bool is_alone = count == 1 || map_add(&symbols, sources[i].wanted.entry->symbol.id);
        total = is_alone && more != SIZE_MAX ? total + more : SIZE_MAX;
    }
    map_release(&symbols);
    return total;
}

static int compare_spellings(const void *source, const void *id)
{
    return COMPARE(((const HitSource *)source)->spelling, *(const SymbolId *)id);
}

/* Where the run of sources that are spelled `id` starts, if there is one. They are sorted. */
static size_t first_source(const HitSource *sources, size_t count, SymbolId id)
{
    if (id < sources[0].spelling || id > sources[count - 1].spelling)
        return count;
    return array_lower_bound(sources, count, sizeof *sources, &id, compare_spellings);
}

static void add_if_wanted(Search *search, const HitSource *source, const Occurrence *occurrence)
{
    if (occurrence->symbol == source->spelling && occurrence->roles & source->wanted.role_class)
        vector_push(&search->found, hit_of(source->place.file, occurrence, source->wanted.entry));
}

/* An export asks for each symbol of a very long line in turn, so its chunk is decoded only once. */
static void find_in_chunk(Search *search, const HitSource *sources, size_t count, uint32_t chunk)
{
    enum { LONG_CHUNK_BYTES = 64 << 10, FEW_SOURCES = 8 };
    const StoredFile *file = sources->place.file;
    if (count <= FEW_SOURCES &&
        file->chunks[chunk + 1].offset - file->chunks[chunk].offset > LONG_CHUNK_BYTES) {
        for (const HitSource *source = sources; source < sources + count; source++) {
            OccurrenceList near =
                chunk_occurrences_near(search->query, file, chunk, BY_SYMBOL, source->spelling);
            vector_each (occurrence, &near)
                add_if_wanted(search, source, occurrence);
        }
        return;
    }
    chunk_read_facts(search->query, file, chunk, &search->facts);
    vector_each (occurrence, &search->facts.occurrences)
        for (size_t i = first_source(sources, count, occurrence->symbol);
             i < count && sources[i].spelling == occurrence->symbol; i++)
            add_if_wanted(search, &sources[i], occurrence);
}

static void search_chunk(Search *search, const HitSource *sources, size_t count, uint32_t chunk)
{
    search->found.count = 0;
    find_in_chunk(search, sources, count, chunk);
    hits_merge(&search->found);
    vector_each (hit, &search->found)
        if ((!search->roles || hit->roles & search->roles) &&
            paging_holds(search->paging, search->total++))
            vector_push(search->page, *hit);
}

static void search_file(Search *search, const HitSource *sources, size_t count)
{
    size_t stored = stored_total(sources, count, search->roles);
    bool is_counted = stored != SIZE_MAX;
    size_t end = is_counted ? search->total + stored : 0;

    Numbers chunks = {0};
    if (!is_counted || paging_touches(search->paging, search->total, end))
        for (size_t i = 0; i < count; i++)
            for (uint32_t k = 0; k < sources[i].place.chunk_count; k++)
                vector_push(&chunks, sources[i].place.chunks[k].chunk);
    vector_sort_unique(&chunks, compare_u32);
    vector_each (chunk, &chunks)
        if (!is_counted || paging_touches(search->paging, search->total, end))
            search_chunk(search, sources, count, *chunk);
    vector_release(&chunks);
    search->total = MAX(search->total, end);
}

/* How many sources, from the one at `start` on, are of one file. */
static size_t file_run(const Sources *sources, size_t start)
{
    size_t end = start + 1;
    while (end < sources->count &&
           sources->items[end].place.file == sources->items[start].place.file)
        end++;
    return end - start;
}

size_t hits_filter(Query *query, const Wanted *wanted, size_t count, HitFilter filter,
                   Paging paging, Hits *hits)
{
    Arena arena = {0};
    Sources sources = {0};
    for (size_t i = 0; i < count; i++)
        add_sources(query, wanted[i], &arena, &sources);
    vector_sort(&sources, compare_sources);

    Search search = {.query = query, .roles = filter.roles, .paging = paging, .page = hits};
    for (size_t start = 0, run = 0; start < sources.count; start += run) {
        run = file_run(&sources, start);
        if (file_passes(sources.items[start].place.file, filter.files))
            search_file(&search, &sources.items[start], run);
    }
    chunk_facts_release(&search.facts);
    vector_release(&search.found);
    vector_release(&sources);
    arena_release(&arena);
    return search.total;
}

size_t hits_find(Query *query, const Wanted *wanted, size_t count, uint32_t roles, Paging paging,
                 Hits *hits)
{
    return hits_filter(query, wanted, count, (HitFilter){.roles = roles}, paging, hits);
}

static PlaceCounts count_by_reading(Search *search, const HitSource *sources, size_t count)
{
    search->page->count = 0;
    search_file(search, sources, count);
    PlaceCounts counts = {0};
    vector_each (hit, search->page) {
        counts.uses++;
        counts.reads += (hit->roles & ROLE_READ) != 0;
        counts.writes += (hit->roles & ROLE_WRITE) != 0;
        counts.calls += (hit->roles & ROLE_CALL) != 0;
        counts.addresses += (hit->roles & ROLE_ADDRESS) != 0;
    }
    return counts;
}

void hits_count_by_file(Query *query, SymbolEntry *entry, SymbolPlaces *places)
{
    Arena arena = {0};
    Sources sources = {0};
    add_sources(query, (Wanted){entry, ROLE_USE}, &arena, &sources);
    vector_sort(&sources, compare_sources);

    Hits hits = {0};
    Search search = {.query = query, .page = &hits};
    for (size_t start = 0, run = 0; start < sources.count; start += run) {
        const HitSource *first = &sources.items[start];
        run = file_run(&sources, start);
        PlaceCounts counts = run == 1 ? first->place.counts : count_by_reading(&search, first, run);
        vector_push(places, (SymbolPlace){.file = first->place.file, .counts = counts});
    }
    chunk_facts_release(&search.facts);
    vector_release(&search.found);
    vector_release(&hits);
    vector_release(&sources);
    arena_release(&arena);
}

size_t hits_count(Query *query, SymbolEntry *entry, uint32_t role_class)
{
    EntryList spellings = entry_spellings(query, entry);
    size_t largest = 0;
    size_t sum = 0;
    for (size_t i = 0; i < spellings.count; i++) {
        size_t own = entry_own_count(spellings.items[i], role_class);
        largest = MAX(largest, own);
        sum += own;
    }
    if (sum == largest)
        return sum;
    Hits none = {0};
    Paging past_the_end = {.offset = SIZE_MAX};
    size_t total = hits_find(query, &(Wanted){entry, role_class}, 1, 0, past_the_end, &none);
    vector_release(&none);
    return total;
}

/* It reads through the cache, because a page asks for many symbols that lie close together. */
static Hit first_hit_in(Query *query, const HitSource *source)
{
    const SymbolPlace *place = &source->place;
    OccurrenceList near = chunk_occurrences_near(query, place->file, place->chunks[0].chunk,
                                                 BY_SYMBOL, source->spelling);
    vector_each (occurrence, &near)
        if (occurrence->symbol == source->spelling && occurrence->roles & source->wanted.role_class)
            return hit_of(place->file, occurrence, source->wanted.entry);
    return (Hit){0};
}

Hit hits_first(Query *query, SymbolEntry *entry, uint32_t role_class)
{
    Arena arena = {0};
    Sources sources = {0};
    if (entry_has(query, entry, role_class))
        add_sources(query, (Wanted){entry, role_class}, &arena, &sources);
    vector_sort(&sources, compare_sources);
    Hit first = {0};
    vector_each (source, &sources) {
        if (first.file && source->place.file != first.file)
            break;
        Hit hit = first_hit_in(query, source);
        if (hit.file && (!first.file || hit.offset < first.offset))
            first = hit;
    }
    vector_release(&sources);
    arena_release(&arena);
    return first;
}

void entry_note_definition(Query *query, const StoredFile *file, const Occurrence *occurrence)
{
    SymbolEntry *entry =
        occurrence->roles & ROLE_DEFINITION ? entry_find(query, occurrence->symbol) : NULL;
    if (entry && entry->definitions == 1 && !entry->knows_home) {
        entry->home = position_at(query, file, occurrence->offset);
        entry->knows_home = true;
    }
}

Position entry_home(Query *query, SymbolEntry *entry)
{
    if (!entry->knows_home) {
        Hit hit = hits_first(query, entry, entry_home_class(entry));
        if (hit.file)
            entry->home = position_at(query, hit.file, hit.offset);
        entry->knows_home = true;
    }
    return entry->home;
}
