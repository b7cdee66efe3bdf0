/* Says where an --exclude of this run does less than its user may think, since a slip in a glob
 * would otherwise publish a file in silence. */
#include "index/driver/run.h"

#include "base/path.h"
#include "index/compdb/files.h"

static const char *first_match(const Strings *globs, const Strings *paths)
{
    vector_each (path, paths)
        if (files_excluded(globs, *path))
            return *path;
    return NULL;
}

/* Even a path that would not have been indexed, such as one that git ignores, is no slip. */
static bool names_a_path(Run *run, const Strings *globs)
{
    vector_each (glob, globs)
        if (file_exists(tree_disk_path(&run->compdb.tree, &run->arena, *glob)))
            return true;
    return false;
}

static bool matches_a_text_file(Run *run, const Strings *globs)
{
    FilesRequest request = run_files_request(run);
    request.excludes = &(Strings){0};
    request.notes = NULL;
    Arena arena = {0};
    Strings files = {0};
    Error ignored; /* Then the glob matches nothing that could be found. */
    bool is_match = files_list(&request, &arena, &files, &ignored) && first_match(globs, &files);
    vector_release(&files);
    arena_release(&arena);
    return is_match;
}

static void note_if_unmatched(Run *run, const char *typed, const Strings *indexed)
{
    Strings globs = {0};
    exclude_make_canonical(typed, path_resolve(&run->arena, "."), &run->compdb.tree, &run->arena,
                           &globs);
    if (!names_a_path(run, &globs) && !first_match(&globs, &run->compdb.excluded_units) &&
        !first_match(&globs, indexed) && !matches_a_text_file(run, &globs))
        vector_push(&run->notes,
                    arena_format(&run->arena, "--exclude '%s' matches nothing%s.", typed,
                                 run_is_shard(run) ? " that this shard meets" : ""));
    vector_release(&globs);
}

/* The name of a folder at the root means only that one, which is not so in a .gitignore. */
static void note_namesake(Run *run, const char *typed, const Strings *indexed)
{
    const char *name = path_normalize(&run->arena, typed);
    if (strchr(name, '/') || !string_starts_with(typed, name))
        return;
    const char *anywhere = arena_format(&run->arena, "**/%s", name);
    vector_each (path, indexed) {
        if (tree_holds(*path) && files_excluded(&(Strings){&anywhere, 1, 1}, *path) &&
            !files_excluded(&run->compdb.excludes, *path)) {
            vector_push(&run->notes,
                        arena_format(&run->arena,
                                     "--exclude '%s' is the folder at the root, so %s stays; "
                                     "'%s' means every one.",
                                     typed, *path, anywhere));
            return;
        }
    }
}

void exclude_notes_add(Run *run)
{
    Strings indexed = {0};
    vector_each (file, &run->inventory.files)
        vector_push(&indexed, file->path);
    vector_each (typed, &run->options->sources.excludes) {
        note_if_unmatched(run, *typed, &indexed);
        note_namesake(run, *typed, &indexed);
    }
    vector_release(&indexed);
}
