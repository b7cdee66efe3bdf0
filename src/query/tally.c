/* How much unreferenced code each file has. It is counted from the table of symbols, without
 * reading a chunk, and kept while the index stays the same. */
#include "query/internal.h"

#include "base/path.h"

typedef struct {
    const StoredFile *file;
    UnusedCounts counts;
} Tally;

struct Tallies {
    VECTOR(Tally) files; /* in path order, once it is complete */
    Map index_of_file;
    Map listed; /* from a symbol that counts to whether it is doubtful */
};

void tallies_forget(Query *query)
{
    if (!query->tallies)
        return;
    vector_release(&query->tallies->files);
    map_release(&query->tallies->index_of_file);
    map_release(&query->tallies->listed);
    free(query->tallies);
    query->tallies = NULL;
}

bool tally_of_file(const Query *query, const StoredFile *file, UnusedCounts *counts)
{
    if (!query->tallies)
        return false;
    uint32_t index = map_get(&query->tallies->index_of_file, file->id);
    *counts = index == NONE ? (UnusedCounts){0} : query->tallies->files.items[index].counts;
    return true;
}

bool tallies_rule_out(const Query *query, SymbolId id, bool doubtful)
{
    return query->tallies && map_get(&query->tallies->listed, id) != doubtful;
}

static UnusedCounts *counts_for(struct Tallies *all, const StoredFile *file)
{
    uint32_t index = map_intern(&all->index_of_file, file->id, (uint32_t)all->files.count);
    if (index == all->files.count)
        vector_push(&all->files, (Tally){.file = file});
    return &all->files.items[index].counts;
}

typedef struct {
    Query *query;
    Places places; /* room that is used again for each symbol */
    Arena arena;
} Taker;

static bool count_symbol(void *context, const StoredSymbol *stored)
{
    Taker *taker = context;
    Query *query = taker->query;
    if (!is_worth_listing(&stored->symbol))
        return true;
    taker->places.count = 0;
    STORE_READ(query, store_places, stored->symbol.id, HOLDS_DEFINITION, &taker->arena,
               &taker->places);
    Verdict verdict = verdict_among(query, stored, &taker->places);
    if (!verdict.unreferenced && verdict.doubt.kind == DOUBT_NONE)
        return !query->failed;
    map_put(&query->tallies->listed, stored->symbol.id, !verdict.unreferenced);
    vector_each (place, &taker->places) {
        if (!tree_holds(place->file->path))
            continue;
        UnusedCounts *counts = counts_for(query->tallies, place->file);
        *(verdict.unreferenced ? &counts->unreferenced : &counts->doubtful) +=
            place->counts.definitions;
    }
    return !query->failed;
}

static int compare_tallies(const void *left, const void *right)
{
    return strcmp(((const Tally *)left)->file->path, ((const Tally *)right)->file->path);
}

static void take_tallies(Query *query)
{
    struct Tallies *all = query->tallies = memory_allocate(1, sizeof *all);
    Taker taker = {.query = query};
    Error error;
    if (!store_each_unused_symbol(query->store, count_symbol, &taker, &error) && !query->failed) {
        query->failed = true;
        query->failure = error;
    }
    vector_release(&taker.places);
    arena_release(&taker.arena);
    vector_sort(&all->files, compare_tallies);
    for (size_t i = 0; i < all->files.count; i++)
        map_put(&all->index_of_file, all->files.items[i].file->id, (uint32_t)i);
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

static void divide(Query *query, const char *path, UnusedFolder *folder)
{
    VECTOR(UnusedPart) parts = {0};
    vector_each (tally, &query->tallies->files) {
        const char *rest = *path ? path_under(path, tally->file->path) : tally->file->path;
        if (!rest)
            continue;
        add_counts(&folder->counts, tally->counts);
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
        vector_last(&parts).generated &= tally->file->generated;
        add_counts(&vector_last(&parts).counts, tally->counts);
    }
    vector_sort(&parts, compare_parts);
    folder->parts = answer_copy(query, &parts);
    folder->part_count = parts.count;
    vector_release(&parts);
}

bool query_unused_folder(Query *query, const char *path, UnusedFolder *folder, Error *error)
{
    FolderEntries children = {0};
    STORE_READ(query, store_folder, path, &query->answers, &children);
    bool is_file = query_file(query, path) != NULL;
    *folder = (UnusedFolder){.found = !*path || children.count || is_file, .is_file = is_file};
    vector_release(&children);
    if (folder->found && !query->failed) {
        if (!query->tallies)
            take_tallies(query);
        divide(query, path, folder);
    }
    return query_check(query, error);
}
