/* The life of a Query, and the questions about the index as a whole. */
#include "query/internal.h"

#include "base/file.h"
#include "base/path.h"
#include "store/verify.h"

const char *query_find_index(Arena *arena, const char *start, Error *error)
{
    for (const char *folder = start;; folder = path_folder(arena, folder)) {
        const char *candidate = path_join(arena, folder, STORE_FOLDER_NAME);
        if (file_exists(path_join(arena, candidate, STORE_FILE_NAME)))
            return candidate;
        if (string_equal(folder, "/"))
            break;
    }
    error_format(error, "no index in or above %s; run `refscope index`, or name one with --index",
                 start);
    return NULL;
}

/* Counts the files and folders at the top of the indexed tree that `root` has, or that it lacks. */
static size_t count_top(Query *query, const char *root, bool are_there)
{
    FolderEntries top = {0};
    STORE_READ(query, store_folder, "", &query->answers, &top);
    size_t count = 0;
    vector_each (entry, &top)
        count += entry->name[0] != '@' &&
                 file_exists(path_join(&query->answers, root, entry->name)) == are_there;
    vector_release(&top);
    return count;
}

size_t query_top_entries_in(Query *query, const char *folder)
{
    return count_top(query, folder, true);
}

/* A tree that was moved or copied with its .refscope folder has its root around that folder. */
static void place_tree(Query *query)
{
    query->tree = store_meta(query->store)->tree;
    const char *folder = path_resolve(&query->answers, query->index_folder);
    const char *parent = path_folder(&query->answers, folder);
    if (string_equal(path_name(folder), STORE_FOLDER_NAME) &&
        !string_equal(parent, query->tree.root) && count_top(query, parent, true) &&
        !count_top(query, parent, false))
        query->tree.root = query->moved_root = memory_copy_string(parent);
    arena_release(&query->answers);
}

static void close_store(Query *query)
{
    entries_forget(query);
    chunks_forget(query);
    tallies_forget(query);
    map_release(&query->sources);
    free(query->moved_root);
    query->moved_root = NULL;
    store_close(query->store);
    query->store = NULL;
    query->failed = false;
}

static bool open_store(Query *query, Error *error)
{
    close_store(query);
    query->store = store_open(query->index_folder, error);
    if (!query->store)
        return false;
    place_tree(query);
    return query_check(query, error);
}

Query *query_open(const char *index_folder, Error *error)
{
    Query *query = memory_allocate(1, sizeof *query);
    query->index_folder = memory_copy_string(index_folder);
    if (open_store(query, error))
        return query;
    query_close(query);
    return NULL;
}

void query_close(Query *query)
{
    if (!query)
        return;
    close_store(query);
    arena_release(&query->answers);
    free(query->index_folder);
    free(query);
}

bool query_begin(Query *query, Error *error)
{
    /* What was cached after a failure is empty, not true, so a failure also means starting anew. */
    bool is_current = query->store && !query->failed && !store_is_stale(query->store);
    return is_current || open_store(query, error);
}

bool query_is_stale(const Query *query)
{
    return store_is_stale(query->store);
}

void query_watch(Query *query, bool (*allows)(void *context), void *context)
{
    query->watcher = allows;
    query->watcher_context = context;
}

bool query_goes_on(Query *query)
{
    if (!query->failed && query->watcher && !query->watcher(query->watcher_context)) {
        query->failed = true;
        error_format(&query->failure, "the question was interrupted");
    }
    return !query->failed;
}

void query_end(Query *query)
{
    query->watcher = NULL;
    arena_release(&query->answers);
    query->long_line = NULL;
    entries_trim(query);
    chunks_trim(query);
}

bool query_check(const Query *query, Error *error)
{
    if (query->failed)
        *error = query->failure;
    return !query->failed;
}

void query_report_damage(Query *query, const char *what, const StoredFile *file)
{
    if (!query->failed)
        error_format(&query->failure, "the index is damaged, in %s of %s", what, file->path);
    query->failed = true;
}

const Tree *query_tree(const Query *query)
{
    return &query->tree;
}

const StoredFile *query_file(Query *query, const char *path)
{
    const StoredFile *file = NULL;
    STORE_READ(query, store_file_by_path, path, &file);
    return query->failed ? NULL : file;
}

static const UnitTrouble *list_troubles(Query *query, const StoredUnits *units, UnitOutcome outcome,
                                        size_t *count)
{
    UnitTrouble *troubles = arena_allocate(&query->answers, units->count, sizeof *troubles);
    vector_each (unit, units)
        if (unit->outcome == outcome)
            troubles[(*count)++] = (UnitTrouble){unit->path, unit->reason};
    return troubles;
}

bool query_status(Query *query, IndexStatus *status, Error *error)
{
    const StoreMeta *meta = store_meta(query->store);
    *status = (IndexStatus){
        .clang_version = meta->clang_version,
        .files = meta->files,
        .symbols = meta->symbols,
        .occurrences = meta->occurrences,
        .units = meta->units,
        .parsed = meta->parsed,
        .shared = meta->shared,
    };
    StoredUnits units = {0};
    STORE_READ(query, store_units, &query->answers, &units);
    status->failed = list_troubles(query, &units, UNIT_FAILED, &status->failed_count);
    status->with_errors =
        list_troubles(query, &units, UNIT_WITH_ERRORS, &status->with_errors_count);
    vector_release(&units);
    return query_check(query, error);
}

bool query_is_generated(Query *query, const char *path)
{
    const StoredFile *file = query_file(query, path);
    return file && file->generated;
}

bool query_has_failed(const Query *query)
{
    return query->failed;
}

uint64_t query_index_version(const Query *query)
{
    return store_meta(query->store)->checksum;
}

bool query_verify(Query *query, Error *error)
{
    return store_verify(query->store, error);
}
