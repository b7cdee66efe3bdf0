/* Lists the files of a tree. No link is followed: what it leads to is either listed under its own
 * name, or is outside the root, ignored or hidden, and must stay out. */
#include "index/compdb/files.h"

#include "base/audience.h"
#include "base/hash.h"
#include "base/path.h"
#include "index/compdb/outputs.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *root;
    const Strings *excludes;
    const char *skipped; /* relative to the root, or NULL */
    bool avoids_ignore_lists;
    Arena scratch;
    Strings found;
    ListedStamps *stamps;       /* or NULL */
    Strings checkouts;          /* folders whose files git is yet to be asked for */
    Strings oversized, avoided; /* files and folders that were left out */
} Listing;

static bool is_wanted(const Listing *listing, const char *path)
{
    return !(listing->skipped && path_under(listing->skipped, path)) &&
           !files_excluded(listing->excludes, path);
}

/* Takes the entry if it is itself a regular file, and says whether it is a folder. Naming it from
 * the open folder that it lies in spares the system the walk along the whole path. */
static bool look_at(Listing *listing, int folder, const char *path)
{
    struct stat status;
    if (folder < 0 || fstatat(folder, path_name(path), &status, AT_SYMLINK_NOFOLLOW) != 0)
        return false;
    Strings *list =
        (uint64_t)status.st_size > FILE_SIZE_LIMIT ? &listing->oversized : &listing->found;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode);
    vector_push(list, path);
    if (listing->stamps)
        vector_push(listing->stamps,
                    (ListedStamp){hash_string(path), file_stamp_of(&status),
                                  audience_of_status(&status).kind == AUDIENCE_EVERYONE});
    return false;
}

/* What git names may since have been deleted, or replaced by a link, even at a folder above. Nor
 * does git check the paths that it reads from its own index. */
static void keep_named(Listing *listing, const Strings *named, bool takes_hidden)
{
    Arena *scratch = &listing->scratch;
    const char *checked_folder = "";
    int descriptor = -1; /* of that, if it is a real folder */
    vector_each (path, named) {
        bool is_hidden = **path == '.' || strstr(*path, "/.");
        if (path_is_absolute(*path) || (is_hidden && !takes_hidden) || !is_wanted(listing, *path))
            continue;
        const char *folder = path_folder(scratch, path_join(scratch, listing->root, *path));
        if (!string_equal(folder, checked_folder)) {
            checked_folder = folder;
            if (descriptor >= 0)
                close(descriptor);
            descriptor = string_equal(path_resolve(scratch, folder), folder)
                             ? open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC)
                             : -1;
        }
        look_at(listing, descriptor, *path);
    }
    if (descriptor >= 0)
        close(descriptor);
}

static const char *absolute_folder(Listing *listing, const char *folder)
{
    return *folder ? path_join(&listing->scratch, listing->root, folder) : listing->root;
}

/* `folder` is absolute. */
static bool is_avoided(Listing *listing, const char *folder)
{
    bool avoided = listing->avoids_ignore_lists &&
                   file_exists(path_join(&listing->scratch, folder, ".gitignore"));
    if (avoided)
        vector_push(&listing->avoided, folder);
    return avoided;
}

static bool read_folder(Listing *listing, const char *folder, Strings *pending)
{
    const char *absolute = absolute_folder(listing, folder);
    if (*folder && is_avoided(listing, absolute))
        return true;
    DIR *entries = opendir(absolute);
    if (!entries)
        return false;
    for (const struct dirent *entry = NULL; (entry = readdir(entries));) {
        const char *path = path_join(&listing->scratch, folder, entry->d_name);
        if (entry->d_name[0] == '.' || !is_wanted(listing, path) ||
            !look_at(listing, dirfd(entries), path))
            continue;
        bool is_checkout =
            file_exists(arena_format(&listing->scratch, "%s/%s/.git", listing->root, path));
        vector_push(is_checkout ? &listing->checkouts : pending, path);
    }
    closedir(entries);
    return true;
}

/* Below the root, a folder that cannot be read is passed over. */
static bool walk(Listing *listing, const char *folder, Error *error)
{
    const char *absolute = absolute_folder(listing, folder);
    const char *top = git_top_level(&listing->scratch, absolute);
    for (const char *above = absolute; top; above = path_folder(&listing->scratch, above)) {
        if (is_avoided(listing, above))
            return true;
        if (string_equal(above, top))
            break;
    }
    Strings pending = {0};
    if (!read_folder(listing, folder, &pending) && !*folder)
        return error_set_system(error, "cannot list %s", listing->root);
    while (pending.count)
        read_folder(listing, pending.items[--pending.count], &pending);
    vector_release(&pending);
    return true;
}

/* `folder` is the root, as "", or a checkout that a walk has met. */
static bool list_folder(Listing *listing, const FilesRequest *request, const char *folder,
                        Error *error)
{
    Git git = git_in(request->root, absolute_folder(listing, folder));
    Strings named = {0};
    GitListing kind = GIT_NO_CHECKOUT;
    bool done = git_list_files(git, &listing->scratch, &named, &kind, error);
    listing->avoids_ignore_lists = kind == GIT_CANNOT_TELL && !request->takes_doubtful;
    vector_each (path, &named)
        *path = path_join(&listing->scratch, folder, *path);
    if (kind == GIT_TRACKED || kind == GIT_UNTRACKED)
        keep_named(listing, &named, kind == GIT_TRACKED);
    else
        done = done && walk(listing, folder, error);
    vector_release(&named);
    return done;
}

static void note_omissions(Listing *listing, Arena *arena, Strings *notes)
{
    vector_sort_unique(&listing->oversized, compare_strings);
    vector_each (path, &listing->oversized)
        vector_push(notes,
                    arena_format(arena, "%s was left out: it is over the limit of %zu bytes.",
                                 *path, FILE_SIZE_LIMIT));
    vector_sort(&listing->avoided, compare_strings);
    if (listing->avoided.count)
        vector_push(notes,
                    arena_format(arena,
                                 "git is not installed or finds no repository here, so text "
                                 "files are left out wherever a .gitignore applies, as in %s.",
                                 listing->avoided.items[0]));
}

bool files_list(const FilesRequest *request, Arena *arena, Strings *paths, Error *error)
{
    Listing listing = {
        .root = request->root.folder, .excludes = request->excludes, .stamps = request->stamps};
    if (request->skipped_folder)
        listing.skipped =
            path_under(listing.root, path_resolve(&listing.scratch, request->skipped_folder));
    bool done = list_folder(&listing, request, "", error);
    for (size_t i = 0; done && i < listing.checkouts.count; i++)
        done = list_folder(&listing, request, listing.checkouts.items[i], error);

    vector_sort_unique(&listing.found, compare_strings); /* git repeats a file in conflict */
    outputs_remove(listing.root, &listing.found);
    vector_each (path, &listing.found)
        vector_push(paths, arena_string(arena, *path));
    if (request->notes)
        note_omissions(&listing, arena, request->notes);
    vector_release(&listing.checkouts);
    vector_release(&listing.found);
    vector_release(&listing.oversized);
    vector_release(&listing.avoided);
    arena_release(&listing.scratch);
    return done;
}
