/* Lists the files of a tree. No link is followed: what it leads to is either listed under its own
 * name, or is outside the root, ignored or hidden, and must stay out. */
#include "compdb/compdb.h"

#include "base/buffer.h"
#include "base/path.h"
#include "compdb/git.h"

#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>

static bool glob_matches(const char *glob, const char *index_path)
{
    if (string_starts_with(glob, "./"))
        glob += strlen("./");
    Buffer pattern = {0};
    buffer_add(&pattern, glob, strlen(glob) - slice_ends_with(slice_of(glob), "/"));
    const char *text = buffer_string(&pattern);
    /* A star matches slashes too. Two before a slash also stand for no folder at all. */
    bool matches = *text && (fnmatch(text, index_path, FNM_LEADING_DIR) == 0 ||
                             (string_starts_with(text, "**/") &&
                              fnmatch(text + strlen("**/"), index_path, FNM_LEADING_DIR) == 0));
    buffer_release(&pattern);
    return matches;
}

bool compdb_excludes(const Strings *globs, const char *index_path)
{
    vector_each (glob, globs)
        if (glob_matches(*glob, index_path))
            return true;
    return false;
}

typedef struct {
    const char *root;
    const Strings *excludes;
    const char *skipped; /* relative to the root, or NULL */
    Arena scratch;
    Strings found;
} Listing;

static bool is_wanted(const Listing *listing, const char *path)
{
    return !(listing->skipped && path_under(listing->skipped, path)) &&
           !compdb_excludes(listing->excludes, path);
}

/* The S_IFMT bits of the entry itself, or 0 if it is gone. */
static mode_t type_of(Listing *listing, const char *path)
{
    struct stat status;
    const char *absolute = path_join(&listing->scratch, listing->root, path);
    return lstat(absolute, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

/* What git tracks may since have been deleted, or replaced by a link, even at a folder above. */
static void keep_tracked(Listing *listing, const Strings *tracked)
{
    Arena *scratch = &listing->scratch;
    const char *checked_folder = "";
    bool folder_is_real = false;
    vector_each (path, tracked) {
        if (!is_wanted(listing, *path))
            continue;
        const char *folder = path_folder(scratch, path_join(scratch, listing->root, *path));
        if (!string_equal(folder, checked_folder)) {
            checked_folder = folder;
            folder_is_real = string_equal(path_resolve(scratch, folder), folder);
        }
        if (folder_is_real && S_ISREG(type_of(listing, *path)))
            vector_push(&listing->found, *path);
    }
}

static bool read_folder(Listing *listing, const char *folder, Strings *pending)
{
    DIR *entries = opendir(path_join(&listing->scratch, listing->root, folder));
    if (!entries)
        return false;
    for (const struct dirent *entry = NULL; (entry = readdir(entries));) {
        const char *path = path_join(&listing->scratch, folder, entry->d_name);
        if (entry->d_name[0] == '.' || !is_wanted(listing, path))
            continue;
        mode_t type =
            entry->d_type == DT_UNKNOWN ? type_of(listing, path) : (mode_t)DTTOIF(entry->d_type);
        if (S_ISDIR(type))
            vector_push(pending, path);
        else if (S_ISREG(type))
            vector_push(&listing->found, path);
    }
    closedir(entries);
    return true;
}

/* Below the root, a folder that cannot be read is passed over. */
static bool walk(Listing *listing, Error *error)
{
    Strings pending = {0};
    if (!read_folder(listing, "", &pending))
        return error_set_system(error, "cannot list %s", listing->root);
    while (pending.count)
        read_folder(listing, pending.items[--pending.count], &pending);
    vector_release(&pending);
    return true;
}

bool compdb_list_files(const Tree *tree, const Strings *excludes, const char *skipped_folder,
                       Arena *arena, Strings *paths, Error *error)
{
    Listing listing = {.root = tree->root, .excludes = excludes};
    if (skipped_folder)
        listing.skipped = path_under(tree->root, path_resolve(&listing.scratch, skipped_folder));
    Strings tracked = {0};
    bool done = git_list_tracked(&listing.scratch, tree->root, &tracked, error);
    if (tracked.count)
        keep_tracked(&listing, &tracked);
    else if (done)
        done = walk(&listing, error);

    vector_sort_unique(&listing.found, compare_strings); /* git repeats a file in conflict */
    vector_each (path, &listing.found)
        vector_push(paths, arena_string(arena, *path));
    vector_release(&tracked);
    vector_release(&listing.found);
    arena_release(&listing.scratch);
    return done;
}
