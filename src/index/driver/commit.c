/* Asks git which commit the tree is at, and which of the indexed files are not as it has them. */
#include "index/driver/run.h"

#include "base/hash.h"
#include "base/path.h"
#include "text/forge.h"

enum { MOST_REPOSITORIES = 1000 };

typedef struct {
    Run *run;
    Checkout *checkout;
    Strings folders;     /* the index paths of the root, and of the submodules found so far */
    Map is_as_committed; /* from the hash of each tracked file's index path to 1 or 0 */
} Asking;

static void take_state(Asking *asking, Repository repository, const GitState *state, Arena *scratch)
{
    Arena *arena = &asking->run->arena;
    Forge forge = forge_of_remote(arena, state->remote);
    repository.commit = arena_string(arena, state->commit);
    repository.forge_url = forge.name ? forge.url : "";
    vector_push(&asking->checkout->repositories, repository);
    asking->checkout->is_dirty |= state->changed.count > 0;
    vector_each (path, &state->files)
        map_put(&asking->is_as_committed, hash_string(path_join(scratch, repository.path, *path)),
                1);
    vector_each (path, &state->changed)
        map_put(&asking->is_as_committed, hash_string(path_join(scratch, repository.path, *path)),
                0);
    vector_each (path, &state->submodules)
        vector_push(&asking->folders, path_join(arena, repository.path, *path));
}

static bool ask_repository(Asking *asking, const char *path, Error *error)
{
    Run *run = asking->run;
    const char *root = run->compdb.tree.root;
    const char *folder = *path ? path_join(&run->arena, root, path) : root;
    const char *top = git_top_level(&run->arena, folder);
    /* A submodule may not be checked out, or be excluded. A link could lead to any repository. */
    if (!top ||
        (*path && (!string_equal(top, path_resolve(&run->arena, folder)) ||
                   files_excluded(&run->compdb.excludes, path) ||
                   !privacy_shows_path(&run->privacy, path_join(&run->arena, path, ".git")))))
        return true;
    Arena scratch = {0};
    GitState state;
    bool done = git_read_state(run_git(run, folder), &scratch, &state, error);
    if (done && (state.files.count || state.submodules.count))
        take_state(asking, (Repository){path, .from_top = path_under(top, folder)}, &state,
                   &scratch);
    git_state_release(&state);
    arena_release(&scratch);
    return done;
}

void commit_record(Run *run, LinkInput *input)
{
    Asking asking = {.run = run, .checkout = &input->checkout};
    vector_push(&asking.folders, "");
    Error error;
    bool done = true;
    for (size_t i = 0; done && i < MIN(asking.folders.count, MOST_REPOSITORIES); i++)
        done = ask_repository(&asking, asking.folders.items[i], &error);
    if (!done) {
        checkout_release(&input->checkout);
        vector_push(&run->notes,
                    arena_format(&run->arena, "The index records no commit: %s.", error.message));
    }
    if (input->checkout.repositories.count)
        vector_each (file, &input->files)
            if (tree_holds(file->path) && !tree_is_built(input->tree, file->path) &&
                map_get(&asking.is_as_committed, hash_string(file->path)) != 1)
                vector_push(&input->checkout.strays, hash_string(file->path));
    vector_sort_unique(&input->checkout.strays, compare_u64);
    vector_release(&asking.folders);
    map_release(&asking.is_as_committed);
}
