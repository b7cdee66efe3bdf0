/* Finds the occurrences of symbols, a page at a time. The store says which chunks of which files
 * hold a symbol, and how often it occurs in each file, so a file that lies off the page is counted
 * without being read. */
#include "query/core/hit_sources.h"

#include "base/sort.h"

typedef struct {
    Query *query;
    uint32_t roles;
    Paging paging;
    size_t total; /* so far */
    Hits *page;
    bool pages_only_names; /* the file's other sources are there just to claim their words */

    /* Room that is used again for each file and chunk. */
    ChunkFacts facts;
    Hits found;
} Search;

static int compare_files(const StoredFile *left, const StoredFile *right)
{
    return left == right ? 0 : strcmp(left->path, right->path);
}

int hit_compare_places(const Hit *left, const Hit *right)
{
    int order = compare_files(left->file, right->file);
    if (!order)
        order = COMPARE(left->offset, right->offset);
    if (!order && left->entry != right->entry)
        order = strcmp(left->entry->symbol.qualified, right->entry->symbol.qualified);
    return order ? order : COMPARE(left->entry->symbol.id, right->entry->symbol.id);
}

int hit_compare(const void *left_item, const void *right_item)
{
    const Hit *left = left_item;
    const Hit *right = right_item;
    int order = hit_compare_places(left, right);
    if (!order)
        order = COMPARE(left->depth, right->depth);
    if (!order)
        order = COMPARE(left->is_by_name, right->is_by_name);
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
    vector_sort(hits, hit_compare);
    size_t kept = 0;
    vector_each (hit, hits) {
        if (kept && hit_compare_places(&hits->items[kept - 1], hit) == 0)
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

/* How many hits a source has, or SIZE_MAX if only reading it can tell. */
static size_t stored_count(const HitSource *source, uint32_t roles)
{
    const PlaceCounts *counts = &source->place.counts;
    if (source->word.file && source->wanted.role_class == ROLE_USE)
        return roles ? SIZE_MAX : source->word.uses;
    if (source->word.file)
        return roles || (source->word.holds & WORD_HAS_MORE_TAGS) ? SIZE_MAX : 1;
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
        bool is_alone = count == 1 || (!sources[i].word.file &&
                                       map_add(&symbols, sources[i].wanted.entry->symbol.id));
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

/* An export asks where each symbol of a chunk is defined, and where each symbol of a very long line
 * is used, so those chunks go through the cache. Other uses lie in too many chunks for that. */
static void find_in_chunk(Search *search, const HitSource *sources, size_t count, uint32_t chunk)
{
    enum { LONG_CHUNK_BYTES = 64 << 10, FEW_SOURCES = 8 };
    const StoredFile *file = sources->place.file;
    bool is_long = file->chunks[chunk + 1].offset - file->chunks[chunk].offset > LONG_CHUNK_BYTES;
    if (count <= FEW_SOURCES && (is_long || sources->wanted.role_class != ROLE_USE)) {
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

static void page_found(Search *search)
{
    hits_merge(&search->found);
    vector_each (hit, &search->found)
        if ((!search->roles || hit->roles & search->roles) &&
            (hit->is_by_name || !search->pages_only_names) &&
            paging_holds(search->paging, search->total++))
            vector_push(search->page, *hit);
    search->found.count = 0;
}

/* Sources by name have no spelling, so they come first. */
static size_t count_by_name(const HitSource *sources, size_t count)
{
    size_t named = 0;
    while (named < count && sources[named].word.file)
        named++;
    return named;
}

static void search_file(Search *search, const HitSource *sources, size_t count)
{
    size_t stored = stored_total(sources, count, search->roles);
    bool is_counted = stored != SIZE_MAX;
    size_t end = is_counted ? search->total + stored : 0;
    size_t named = count_by_name(sources, count);
    if (is_counted && !paging_touches(search->paging, search->total, end)) {
        search->total = end;
        return;
    }
    Numbers chunks = {0};
    for (size_t i = named; i < count; i++)
        for (uint32_t k = 0; k < sources[i].place.chunk_count; k++)
            vector_push(&chunks, sources[i].place.chunks[k].chunk);
    vector_sort_unique(&chunks, compare_u32);
    vector_each (chunk, &chunks) {
        if (is_counted && !paging_touches(search->paging, search->total, end))
            break;
        find_in_chunk(search, sources + named, count - named, *chunk);
        if (!named)
            page_found(search);
    }
    for (size_t i = 0; i < named; i++)
        name_hits(search->query, &sources[i].word, &sources[i].wanted, &search->found);
    page_found(search);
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

static size_t count_in_file(Query *query, uint32_t roles, const HitSource *sources, size_t count)
{
    Hits none = {0};
    Search search = {.query = query, .roles = roles, .paging.offset = SIZE_MAX, .page = &none};
    if (count)
        search_file(&search, sources, count);
    chunk_facts_release(&search.facts);
    vector_release(&search.found);
    return search.total;
}

/* Of two symbols of one name, the first takes all the file's words. */
static bool repeats_the_words(const Sources *kept, const HitSource *source)
{
    const HitSource *last = kept->count ? &vector_last(kept) : NULL;
    return last && last->word.file && source->word.file && last->wanted.role_class == ROLE_USE &&
           source->wanted.role_class == ROLE_USE &&
           string_equal(last->wanted.entry->symbol.name, source->wanted.entry->symbol.name);
}

/* Puts the file's sources that are within reach in `kept`, and notes if the others add a hit. */
static void sift_file(Query *query, HitFilter filter, const HitSource *sources, size_t count,
                      Sources *kept)
{
    kept->count = 0;
    bool is_whole = true;
    for (size_t i = 0; i < count; i++) {
        is_whole = is_whole && !sources[i].is_left_out;
        if (!sources[i].is_left_out && !repeats_the_words(kept, &sources[i]))
            vector_push(kept, sources[i]);
    }
    if (is_whole || !filter.elsewhere)
        return;
    bool is_sure =
        !kept->count &&
        (!filter.roles || (filter.roles == ROLE_CALL && (sources->word.holds & WORD_IS_CALLED)));
    if (is_sure || count_in_file(query, filter.roles, sources, count) >
                       count_in_file(query, filter.roles, kept->items, kept->count))
        map_add(filter.elsewhere, sources->place.file->id);
}

/* A word that has an exact hit too, as in `#ifdef CONFIG_X`, is not among those. */
static bool wants_other_uses(const Wanted *wanted)
{
    return wanted->reach == REACH_ELSEWHERE && wanted->role_class == ROLE_USE;
}

size_t hits_filter(Query *query, const Wanted *wanted, size_t count, HitFilter filter,
                   Paging paging, Hits *hits)
{
    Arena arena = {0};
    Sources sources = {0};
    Sources kept = {0};
    for (size_t i = 0; i < count; i++)
        sources_add(query, wanted[i],
                    filter.elsewhere || filter.seen_from || wants_other_uses(&wanted[i]), &arena,
                    &sources);
    if (filter.seen_from)
        sources_keep_in_sight(query, filter.seen_from, &sources);
    vector_merge_sort(&sources, compare_sources);

    Search search = {.query = query, .roles = filter.roles, .paging = paging, .page = hits};
    for (size_t start = 0, run = 0; start < sources.count; start += run) {
        run = file_run(&sources, start);
        if (!file_passes(sources.items[start].place.file, filter.files))
            continue;
        sift_file(query, filter, &sources.items[start], run, &kept);
        size_t before = search.total;
        const HitSource *last = &sources.items[start + run - 1];
        search.pages_only_names = last->spelling && wants_other_uses(&last->wanted);
        if (kept.count && search.pages_only_names)
            search_file(&search, &sources.items[start], run);
        else if (kept.count)
            search_file(&search, kept.items, kept.count);
        if (filter.file_count)
            *filter.file_count += search.total > before;
    }
    chunk_facts_release(&search.facts);
    vector_release(&search.found);
    vector_release(&kept);
    vector_release(&sources);
    arena_release(&arena);
    return search.total;
}

size_t hits_all(Query *query, Wanted wanted, Hits *hits)
{
    return hits_filter(query, &wanted, 1, (HitFilter){0}, (Paging){0}, hits);
}

size_t hits_total(Query *query, Wanted wanted, HitFilter filter)
{
    Hits none = {0};
    return hits_filter(query, &wanted, 1, filter, (Paging){.offset = SIZE_MAX}, &none);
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
    sources_add(query, (Wanted){.entry = entry, .role_class = ROLE_USE}, false, &arena, &sources);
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
    if (role_class != ROLE_DEFINITION && sum == largest)
        return sum;
    return hits_total(query, (Wanted){.entry = entry, .role_class = role_class}, (HitFilter){0});
}

/* It reads through the cache, because a page asks for many symbols that lie close together. */
static Hit first_hit_in(Query *query, const HitSource *source)
{
    const SymbolPlace *place = &source->place;
    if (source->word.file) {
        Hits hits = {0};
        name_hits(query, &source->word, &source->wanted, &hits);
        Hit first = hits.count ? hits.items[0] : (Hit){0};
        vector_release(&hits);
        return first;
    }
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
    if (role_class == ROLE_DEFINITION || entry_has(query, entry, role_class))
        sources_add(query, (Wanted){.entry = entry, .role_class = role_class}, false, &arena,
                    &sources);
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
