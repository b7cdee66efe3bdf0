/* The life of a Query: opening it, following updates of the index, and remembering a failure. */
#include "query/core/internal.h"

#include "base/file.h"
#include "base/path.h"
#include "query/core/versions.h"

static void close_store(Query *query)
{
    entries_forget(query);
    chunks_forget(query);
    tallies_forget(query);
    pasting_forget(query);
    map_release(&query->sources);
    map_release(&query->built_folders);
    map_release(&query->filling);
    map_release(&query->filling_untyped);
    map_release(&query->files_with_the_name);
    map_release(&query->included);
    map_release(&query->local_names);
    query->file_of_local_names = NULL;
    query->file_name_key = 0;
    query->includer = NULL;
    free(query->moved_root);
    query->moved_root = NULL;
    store_close(query->store);
    query->store = NULL;
    query->failed = false;
    query->awaited = NULL;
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

static char *copy_unless_null(const char *text)
{
    return text ? memory_copy_string(text) : NULL;
}

Query *query_open_version(IndexPlace place, Error *error)
{
    Arena arena = {0};
    bool is_kept = place.version && !string_equal(place.version, CURRENT_VERSION);
    const char *folder = is_kept ? query_find_version(&arena, place, error) : place.folder;
    Query *query = folder ? memory_allocate(1, sizeof *query) : NULL;
    if (query)
        *query = (Query){.index_folder = memory_copy_string(folder),
                         .user_folder = copy_unless_null(place.user_folder),
                         .base_folder = memory_copy_string(place.folder),
                         .version = copy_unless_null(is_kept ? place.version : NULL)};
    arena_release(&arena);
    if (query && open_store(query, error))
        return query;
    query_close(query);
    return NULL;
}

Query *query_open(const char *index_folder, Error *error)
{
    return query_open_version((IndexPlace){.folder = index_folder}, error);
}

const char *query_index_file(Query *query)
{
    return path_join(&query->answers, query->index_folder, STORE_FILE_NAME);
}

void query_close(Query *query)
{
    if (!query)
        return;
    close_store(query);
    vector_release(&query->cited);
    map_release(&query->cited_hashes);
    arena_release(&query->answers);
    free(query->index_folder);
    free(query->user_folder);
    free(query->base_folder);
    free(query->version);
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
    bool is_removed = query->version && !file_is_folder(query->index_folder);
    return is_removed || store_is_stale(query->store);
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

void query_forget_answers(Query *query)
{
    vector_release(&query->cited);
    map_release(&query->cited_hashes);
    arena_release(&query->answers);
    query->long_line = NULL;
    entries_trim(query);
    chunks_trim(query);
}

void query_end(Query *query)
{
    query->watcher = NULL;
    query_forget_answers(query);
    if (query->store)
        store_trim(query->store);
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
