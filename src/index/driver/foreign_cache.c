/* Decides whether to believe a cache that was not made in this index folder. One that the user
 * copied or restored is believed, and a new git worktree gets such a copy by itself. One that git
 * tracks came from the checkout's author, who could have tied any name to any symbol, so it is
 * removed. */
#include "index/driver/run.h"

#include "base/durable.h"
#include "base/path.h"
#include "git/git.h"
#include "index/driver/folder.h"

#include <unistd.h>

static bool is_committed(Run *run, const char *cache_path)
{
    Strings paths = {0};
    GitListing listing = GIT_NO_CHECKOUT;
    Error ignored; /* Listing the tree's own files reports a checkout that git refuses. */
    bool is_listed = git_list_files(run_git(run, path_folder(&run->arena, cache_path)), &run->arena,
                                    &paths, &listing, &ignored);
    vector_release(&paths);
    return is_listed && listing == GIT_TRACKED;
}

/* A stranger's checkout could claim any folder as its worktree, so the other one must agree. */
static bool has_worktree(Run *run, const char *checkout, const char *worktree)
{
    Strings worktrees = git_list_worktrees(run_git(run, checkout), &run->arena);
    bool has = strings_have(&worktrees, worktree);
    vector_release(&worktrees);
    return has;
}

/* A worktree with an index of the same part of the repository. */
typedef struct {
    const char *worktree, *index_folder, *cache_path;
    int64_t modified;
} Sibling;
typedef VECTOR(Sibling) Siblings;

static int compare_latest_first(const void *left, const void *right)
{
    return COMPARE(((const Sibling *)right)->modified, ((const Sibling *)left)->modified);
}

static Siblings find_siblings(Run *run, const char *top)
{
    Arena *arena = &run->arena;
    Siblings siblings = {0};
    Strings worktrees = git_list_worktrees(run_git(run, top), arena);
    vector_each (worktree, &worktrees) {
        const char *root = path_join(arena, *worktree, path_under(top, run->compdb.tree.root));
        const char *folder = path_join(arena, root, STORE_FOLDER_NAME);
        const char *path = path_join(arena, folder, CACHE_PATH);
        FileStamp stamp;
        bool is_the_users = file_stamp(path, &stamp) && file_identity(path) &&
                            string_equal(path_resolve(arena, path), path);
        if (is_the_users)
            vector_push(&siblings, (Sibling){*worktree, folder, path, stamp.modified});
    }
    vector_release(&worktrees);
    vector_sort(&siblings, compare_latest_first);
    return siblings;
}

/* A cache that a run has, or that a killed one left in the middle of a change, is passed over. */
static bool copy_cache(Run *run, const Sibling *sibling)
{
    int lock = folder_lock_to_read(sibling->index_folder);
    if (lock < 0)
        return false;
    Cache *cache = cache_open_to_read(sibling->cache_path);
    Error ignored; /* Then the run starts with an empty cache. */
    bool is_copied = cache && durable_copy(sibling->cache_path, run->cache_path, &ignored);
    cache_close(cache);
    close(lock);
    if (!is_copied)
        cache_remove(run->cache_path);
    return is_copied;
}

static void copy_from_worktree(Run *run)
{
    const char *top = git_top_level(&run->arena, run->compdb.tree.root);
    Siblings siblings = top ? find_siblings(run, top) : (Siblings){0};
    vector_each (sibling, &siblings)
        if (has_worktree(run, sibling->worktree, top) && !is_committed(run, sibling->cache_path) &&
            copy_cache(run, sibling)) {
            vector_push(&run->notes,
                        arena_format(&run->arena,
                                     "The cache began as a copy of that of the worktree %s.",
                                     sibling->worktree));
            break;
        }
    vector_release(&siblings);
}

/* Whoever deletes the cache of an index, or names a new folder, wants to start from nothing. */
static bool is_first_run_at_root(Run *run)
{
    return !run_is_shard(run) &&
           string_equal(run->folder,
                        path_join(&run->arena, run->compdb.tree.root, STORE_FOLDER_NAME)) &&
           !file_exists(run->index_path);
}

void foreign_cache_settle(Run *run)
{
    if (!file_exists(run->cache_path)) {
        if (is_first_run_at_root(run))
            copy_from_worktree(run);
    } else if (is_committed(run, run->cache_path)) {
        cache_remove(run->cache_path);
        vector_push(&run->notes,
                    "git tracks the cache, so it was made anew. Untrack it to keep it.");
    }
}
