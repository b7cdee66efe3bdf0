/* How much unreferenced code each file has. Tallies never change once they are counted, and hold
 * nothing of the Query that counted them, so others on the same index can share them. */
#include "query/unused/internal.h"

#include "base/hash.h"
#include "base/path.h"

#include <stdatomic.h>

typedef struct {
    const char *path;
    bool generated;
    uint32_t unreferenced[KIND_COUNT], doubtful[KIND_COUNT];
} Tally;

struct Tallies {
    atomic_size_t holders;
    uint64_t version; /* of the index */
    Arena paths;
    VECTOR(Tally) files; /* in path order, once it is complete */
    Map index_of_path;
    Map symbols; /* that count, each with whether it is unreferenced */
};

Tallies *tallies_hold_if_current(Tallies *tallies, const Query *query)
{
    if (!tallies || tallies->version != query_index_version(query))
        return NULL;
    atomic_fetch_add(&tallies->holders, 1);
    return tallies;
}

void tallies_let_go(Tallies *tallies)
{
    if (!tallies || atomic_fetch_sub(&tallies->holders, 1) > 1)
        return;
    arena_release(&tallies->paths);
    vector_release(&tallies->files);
    map_release(&tallies->index_of_path);
    map_release(&tallies->symbols);
    free(tallies);
}

void tallies_forget(Query *query)
{
    for (size_t i = 0; i < TALLY_KIND_COUNT; i++) {
        tallies_let_go(query->tallies[i]);
        query->tallies[i] = NULL;
    }
}

/* `kinds` is as in an UnusedQuestion. */
static UnusedCounts counts_of(const Tally *tally, uint32_t kinds)
{
    UnusedCounts counts = {0};
    for (SymbolKind kind = 0; kind < KIND_COUNT; kind++) {
        if (!kinds || (kinds & 1U << kind)) {
            counts.unreferenced += tally->unreferenced[kind];
            counts.doubtful += tally->doubtful[kind];
        }
    }
    return counts;
}

UnusedCounts tallies_of_file(const Tallies *tallies, const StoredFile *file, uint32_t kinds)
{
    uint32_t index = map_get(&tallies->index_of_path, hash_string(file->path));
    return index == NONE ? (UnusedCounts){0} : counts_of(&tallies->files.items[index], kinds);
}

bool tallies_count_symbol(const Tallies *tallies, SymbolId id)
{
    return map_has(&tallies->symbols, id);
}

bool tallies_call_unreferenced(const Tallies *tallies, SymbolId id)
{
    return map_get(&tallies->symbols, id) == true;
}

typedef struct {
    Query *query;
    Tallies *tallies;
    SymbolPlaces places; /* of the current symbol's definitions */
    Arena arena;         /* for those */
} Counter;

static void find_definitions(Counter *counter, SymbolId id)
{
    counter->places.count = 0;
    arena_release(&counter->arena);
    STORE_READ(counter->query, store_places, id, HOLDS_DEFINITION, &counter->arena,
               &counter->places);
}

static void count_place(Tallies *all, const Symbol *symbol, const SymbolPlace *place,
                        Verdict verdict)
{
    const StoredFile *file = place->file;
    if (!tree_holds(file->path) || file->role != FILE_COMPILED ||
        (!verdict.unreferenced && verdict.doubt.kind == DOUBT_NONE))
        return;
    map_put(&all->symbols, symbol->id, verdict.unreferenced);
    uint32_t index =
        map_intern(&all->index_of_path, hash_string(file->path), (uint32_t)all->files.count);
    if (index == all->files.count)
        vector_push(&all->files, (Tally){.path = arena_string(&all->paths, file->path),
                                         .generated = file->generated});
    Tally *tally = &all->files.items[index];
    (verdict.unreferenced ? tally->unreferenced : tally->doubtful)[symbol->kind] +=
        place->counts.definitions;
}

static bool count_if_unused(void *context, const StoredSymbol *stored)
{
    Counter *counter = context;
    if (!is_worth_listing(&stored->symbol))
        return true;
    find_definitions(counter, stored->symbol.id);
    Verdict verdict = verdict_among(counter->query, stored, &counter->places);
    vector_each (place, &counter->places)
        count_place(counter->tallies, &stored->symbol, place, verdict);
    return !counter->query->failed;
}

/* From the table of symbols, without reading a chunk. */
static void count_unused(Counter *counter)
{
    STORE_READ(counter->query, store_each_unused_symbol, count_if_unused, counter);
}

static void count_if_only_generated(Counter *counter, SymbolEntry *entry)
{
    Query *query = counter->query;
    if (!entry->definitions || !is_worth_listing(&entry->symbol) ||
        !has_only_generated_uses(query, entry))
        return;
    find_definitions(counter, entry->symbol.id);
    vector_each (place, &counter->places)
        count_place(counter->tallies, &entry->symbol, place,
                    verdict_without_uses(query, entry, place->file, ORIGIN_WRITTEN));
}

/* `seen` has the symbols that earlier chunks used. */
static void count_used_in(Counter *counter, const ChunkFacts *facts, Map *seen)
{
    vector_each (occurrence, &facts->occurrences) {
        if (!(occurrence->roles & ROLE_USE))
            continue;
        EntryList meanings = meanings_of(counter->query, occurrence->symbol);
        for (size_t i = 0; i < meanings.count; i++)
            if (map_add(seen, meanings.items[i]->symbol.id))
                count_if_only_generated(counter, meanings.items[i]);
    }
}

static void count_only_generated(Counter *counter)
{
    StoredFiles files = {0};
    ChunkFacts facts = {0};
    Map seen = {0};
    STORE_READ(counter->query, store_files_by_prefix, "", &files);
    vector_each (file, &files) {
        for (uint32_t chunk = 0; (*file)->generated && chunk < (*file)->chunk_count; chunk++) {
            chunk_read_facts(counter->query, *file, chunk, &facts);
            count_used_in(counter, &facts, &seen);
        }
    }
    map_release(&seen);
    chunk_facts_release(&facts);
    vector_release(&files);
}

static int compare_tallies(const void *left, const void *right)
{
    return strcmp(((const Tally *)left)->path, ((const Tally *)right)->path);
}

Tallies *tallies_count(Query *query, TallyKind kind)
{
    Tallies *all = memory_allocate(1, sizeof *all);
    all->holders = 1;
    all->version = query_index_version(query);
    Counter counter = {.query = query, .tallies = all};
    (kind == TALLY_UNUSED ? count_unused : count_only_generated)(&counter);
    vector_release(&counter.places);
    arena_release(&counter.arena);
    vector_sort(&all->files, compare_tallies);
    for (size_t i = 0; i < all->files.count; i++)
        map_put(&all->index_of_path, hash_string(all->files.items[i].path), (uint32_t)i);
    if (!query->failed)
        return all;
    tallies_let_go(all);
    return NULL;
}

const Tallies *tallies_take(Query *query, TallyKind kind)
{
    if (!query->tallies[kind] && !query->failed)
        query->tallies[kind] =
            query->commons ? commons_take(query, kind) : tallies_count(query, kind);
    return query->tallies[kind];
}

static void add_counts(UnusedCounts *total, UnusedCounts more)
{
    total->unreferenced += more.unreferenced;
    total->doubtful += more.doubtful;
}

static int compare_parts(const void *left_item, const void *right_item)
{
    const UnusedPart *left = left_item;
    const UnusedPart *right = right_item;
    int order = COMPARE(right->is_folder, left->is_folder);
    return order ? order : strcmp(left->name, right->name);
}

static void divide(Query *query, const Tallies *tallies, const char *path, Origin origin,
                   UnusedFolder *folder)
{
    VECTOR(UnusedPart) parts = {0};
    vector_each (tally, &tallies->files) {
        const char *rest = *path ? path_under(path, tally->path) : tally->path;
        if (!rest || origin == (tally->generated ? ORIGIN_WRITTEN : ORIGIN_GENERATED))
            continue;
        add_counts(&folder->counts, counts_of(tally, 0));
        for (SymbolKind kind = 0; kind < KIND_COUNT; kind++)
            add_counts(&folder->by_kind[kind],
                       (UnusedCounts){tally->unreferenced[kind], tally->doubtful[kind]});
        Slice name = {rest, strcspn(rest, "/")};
        if (!name.length)
            continue;
        if (!parts.count || !slice_is(name, vector_last(&parts).name)) {
            UnusedPart part = {.name = arena_slice(&query->answers, name),
                               .is_folder = rest[name.length] == '/',
                               .generated = true};
            part.path = *path ? path_join(&query->answers, path, part.name) : part.name;
            vector_push(&parts, part);
        }
        vector_last(&parts).generated &= tally->generated;
        add_counts(&vector_last(&parts).counts, counts_of(tally, 0));
    }
    vector_sort(&parts, compare_parts);
    folder->parts = answer_copy(query, &parts);
    folder->part_count = parts.count;
    vector_release(&parts);
}

bool query_unused_folder(Query *query, const char *path, Origin origin, UnusedFolder *folder,
                         Error *error)
{
    FolderEntries children = {0};
    STORE_READ(query, store_folder, path, &query->answers, &children);
    bool is_file = query_file(query, path) != NULL;
    *folder = (UnusedFolder){.found = !*path || children.count || is_file, .is_file = is_file};
    vector_release(&children);
    const Tallies *tallies = folder->found ? tallies_take(query, TALLY_UNUSED) : NULL;
    if (tallies)
        divide(query, tallies, path, origin, folder);
    return query_check(query, error);
}
