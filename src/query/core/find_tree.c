/* Which index belongs to a folder, and where the user has the tree of an index. The second need not
 * be where the tree was indexed: it may have been moved or copied, or be another worktree. */
#include "query/core/internal.h"

#include "base/file.h"
#include "base/path.h"
#include "query/core/versions.h"

enum { SOURCES_SAMPLED = 64 };

static bool is_checkout(Arena *arena, const char *folder)
{
    static const char *const marks[] = {".git", ".hg", ".jj", ".svn"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (file_exists(path_join(arena, folder, marks[i])))
            return true;
    return false;
}

/* Whether the index has files under a folder of the disk, in its root or a build folder. */
static bool holds_folder(Query *query, const char *folder)
{
    const char *path = tree_index_path(&query->tree, &query->answers, folder);
    FolderEntries entries = {0};
    if (tree_holds(path))
        STORE_READ(query, store_folder, path, &query->answers, &entries);
    bool has_any = entries.count > 0;
    vector_release(&entries);
    return has_any;
}

/* An index covers a submodule or a fetched dependency, but not a worktree that merely lies in its
 * tree. Asking the index tells them apart, whatever git calls them. */
static bool index_covers(const char *index_folder, const char *checkout)
{
    Error ignored; /* An index that cannot be read covers nothing. */
    Query *query = query_open(index_folder, &ignored);
    bool covers =
        query && (path_under(checkout, query->tree.root) || holds_folder(query, checkout));
    query_close(query);
    return covers;
}

const char *query_find_index(Arena *arena, const char *start, Error *error)
{
    const char *checkout = NULL; /* the nearest that the walk has left */
    for (const char *folder = start;; folder = path_folder(arena, folder)) {
        const char *candidate = path_join(arena, folder, STORE_FOLDER_NAME);
        if (file_exists(path_join(arena, candidate, STORE_FILE_NAME))) {
            if (!checkout || index_covers(candidate, path_resolve(arena, checkout)))
                return candidate;
            error_format(error,
                         "no index in the checkout %s, and %s is that of another tree; run "
                         "`refscope index`, or name one with --index",
                         checkout, candidate);
            return NULL;
        }
        if (!checkout && is_checkout(arena, folder))
            checkout = folder;
        if (string_equal(folder, "/"))
            break;
    }
    error_format(error, "no index in or above %s; run `refscope index`, or name one with --index",
                 start);
    return NULL;
}

/* A tree is known by its sources, since any project has a README and a src folder. Generated ones
 * are left out, as a new checkout lacks them. The caller releases the vector. */
static Strings sample_sources(Query *query)
{
    StoredUnits units = {0};
    Strings sample = {0};
    STORE_READ(query, store_units, &query->answers, &units);
    vector_each (unit, &units)
        if (unit_is_built(unit) && tree_holds(unit->path) &&
            !tree_is_built(&query->tree, unit->path))
            vector_push(&sample, unit->path);
    vector_release(&units);
    size_t count = MIN(sample.count, SOURCES_SAMPLED);
    for (size_t i = 0; i < count; i++)
        sample.items[i] = sample.items[i * sample.count / count];
    sample.count = count;
    return sample;
}

static size_t count_in(Query *query, const Strings *sample, const char *folder)
{
    size_t count = 0;
    vector_each (path, sample)
        count += file_exists(path_join(&query->answers, folder, *path));
    return count;
}

/* Whether `folder` just lies around the tree, as project/ does around a root of project/lib/. Its
 * own main.c is then no copy of lib/main.c. */
static bool surrounds_tree(Query *query, const Strings *sample, const char *folder)
{
    const char *root = query->tree.root;
    return path_under(folder, root) && count_in(query, sample, root) &&
           !(is_checkout(&query->answers, root) && is_checkout(&query->answers, folder));
}

static void move_root(Query *query, const char *root)
{
    char *kept = memory_copy_string(root);
    free(query->moved_root);
    query->tree.root = query->moved_root = kept;
}

/* A tree that was moved or copied with its .refscope folder has its root around that folder. */
static void follow_index_folder(Query *query)
{
    const char *folder = path_resolve(&query->answers, query->base_folder);
    const char *parent = path_folder(&query->answers, folder);
    if (!string_equal(path_name(folder), STORE_FOLDER_NAME) ||
        string_equal(parent, query->tree.root))
        return;
    Strings sample = sample_sources(query);
    if (count_in(query, &sample, parent) && !surrounds_tree(query, &sample, parent))
        move_root(query, parent);
    vector_release(&sample);
}

/* A user who works outside the indexed files may be in another copy of them. That is the folder at
 * or above theirs with the most sources: at least half, or any if the tree is nowhere else. */
static void follow_user(Query *query)
{
    const char *folder = path_resolve(&query->answers, query->user_folder);
    if (holds_folder(query, folder))
        return;
    Strings sample = sample_sources(query);
    size_t most = count_in(query, &sample, query->tree.root) ? (sample.count - 1) / 2 : 0;
    const char *best = NULL;
    for (; !string_equal(folder, "/") && !holds_folder(query, folder);
         folder = path_folder(&query->answers, folder)) {
        size_t count = count_in(query, &sample, folder);
        if (count > most && !surrounds_tree(query, &sample, folder)) {
            best = folder;
            most = count;
        }
    }
    if (best)
        move_root(query, best);
    vector_release(&sample);
}

void place_tree(Query *query)
{
    query->tree = store_meta(query->store)->tree;
    follow_index_folder(query);
    if (query->user_folder)
        follow_user(query);
    arena_release(&query->answers);
}

Query *query_open_for_user(const char *index_folder, const char *user_folder, Error *error)
{
    Arena arena = {0};
    if (!index_folder)
        index_folder = query_find_index(&arena, path_resolve(&arena, user_folder), error);
    IndexPlace place = {.folder = index_folder, .user_folder = user_folder};
    Query *query = index_folder ? query_open_version(place, error) : NULL;
    arena_release(&arena);
    return query;
}
