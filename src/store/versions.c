#include "store/versions.h"

#include "base/durable.h"
#include "base/file.h"
#include "base/path.h"
#include "store/store.h"

#include <ctype.h>
#include <errno.h>
#include <unistd.h>

#define VERSIONS_FOLDER "versions"
#define BAR_FILE STORE_FILE_NAME ".barred"
#define DRAFT_FILE STORE_FILE_NAME ".draft"

bool version_name_check(const char *name, Error *error)
{
    bool is_plain = isalnum((unsigned char)*name) && strlen(name) <= LONGEST_VERSION_NAME &&
                    !strstr(name, "..");
    for (const char *at = name; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("._+-~", *at);
    if (!is_plain)
        return error_set(
            error,
            "'%.200s' cannot name a version: use up to %d letters, digits and signs of "
            "._+-~, such as v1.2, with a letter or a digit first and no '..'",
            name, LONGEST_VERSION_NAME);
    return !string_equal(name, CURRENT_VERSION) ||
           error_set(error, "'" CURRENT_VERSION "' always means the newest index, and no kept one");
}

static const char *folder_of(Arena *arena, const char *index_folder, const char *name)
{
    return arena_format(arena, "%s/" VERSIONS_FOLDER "/%s", index_folder, name);
}

/* The index folder may have come with a checkout, and a link could lead to another project's. */
static bool has_link(Arena *arena, const char *folder)
{
    return file_is_link(path_folder(arena, folder)) || file_is_link(folder) ||
           file_is_link(path_join(arena, folder, STORE_FILE_NAME));
}

static bool is_kept(Arena *arena, const char *index_folder, const char *name)
{
    Error ignored;
    const char *folder = folder_of(arena, index_folder, name);
    return version_name_check(name, &ignored) && !has_link(arena, folder) &&
           file_is_regular(path_join(arena, folder, STORE_FILE_NAME));
}

static int compare_names(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)right, *(const char *const *)left);
}

void versions_list(Arena *arena, const char *index_folder, Strings *names)
{
    Strings found = file_list(arena, path_join(arena, index_folder, VERSIONS_FOLDER));
    vector_sort(&found, compare_names);
    vector_each (name, &found)
        if (is_kept(arena, index_folder, *name))
            vector_push(names, *name);
    vector_release(&found);
}

const char *version_find(Arena *arena, const char *index_folder, const char *name, Error *error)
{
    if (is_kept(arena, index_folder, name))
        return folder_of(arena, index_folder, name);
    Strings names = {0};
    versions_list(arena, index_folder, &names);
    error_format(error, "no version is kept as '%.200s'; %s", name,
                 names.count ? "there is " : "`refscope index --save-as NAME` keeps one");
    vector_each (known, &names)
        error_format(error, "%s%s%s", error->message, known > names.items ? ", " : "", *known);
    vector_release(&names);
    return NULL;
}

/* A folder that the user chose may hold other things, which are neither replaced nor removed. */
static bool check_is_ours(Arena *arena, const char *index_folder, const char *folder, Error *error)
{
    if (string_equal(path_name(path_normalize(arena, index_folder)), STORE_FOLDER_NAME) ||
        !file_exists(path_join(arena, folder, STORE_FILE_NAME)))
        return true;
    Store *store = store_open(folder, error);
    store_close(store);
    return store || error_set(error, "%s was left alone, as it may not be refscope's: %s", folder,
                              error->message);
}

void version_follow_readers(const char *index_folder, const char *version_folder)
{
    Arena arena = {0};
    file_inherit_access(path_join(&arena, version_folder, STORE_FILE_NAME),
                        path_join(&arena, index_folder, STORE_FILE_NAME), 0, 0);
    arena_release(&arena);
}

/* Whoever may enter the index folder may enter these. The file's own mode decides. */
static bool make_folder_like(const char *path, const char *model, Error *error)
{
    struct stat status;
    if (mkdir(path, S_IRWXU) != 0)
        return errno == EEXIST || error_set_system(error, "cannot make %s", path);
    if (stat(model, &status) == 0 &&
        (chown(path, (uid_t)-1, status.st_gid) == 0 || (status.st_mode & S_IXOTH)))
        (void)chmod(path, status.st_mode & ALLPERMS); /* not all systems can */
    return true;
}

static bool save(Arena *arena, const char *index_folder, const char *folder, Error *error)
{
    const char *index = path_join(arena, index_folder, STORE_FILE_NAME);
    const char *kept = path_join(arena, folder, STORE_FILE_NAME);
    const char *draft = path_join(arena, folder, DRAFT_FILE);
    if (has_link(arena, folder))
        return error_set(error, "a link leads to %s, and refscope will not write through it", kept);
    if (!check_is_ours(arena, index_folder, folder, error) ||
        !make_folder_like(path_folder(arena, folder), index_folder, error) ||
        !make_folder_like(folder, index_folder, error))
        return false;
    unlink(draft);
    bool is_saved = durable_copy(index, draft, error);
    if (is_saved)
        file_inherit_access(draft, index, 0, 0);
    is_saved = is_saved && durable_rename(draft, kept, folder, error);
    unlink(draft);
    return is_saved && version_set_bar(folder, (Slice){0}, error);
}

bool version_save(const char *index_folder, const char *name, Error *error)
{
    Arena arena = {0};
    bool is_saved = version_name_check(name, error) &&
                    save(&arena, index_folder, folder_of(&arena, index_folder, name), error);
    arena_release(&arena);
    return is_saved;
}

bool version_remove(const char *index_folder, const char *name, Error *error)
{
    Arena arena = {0};
    const char *folder = version_find(&arena, index_folder, name, error);
    const char *kept = folder ? path_join(&arena, folder, STORE_FILE_NAME) : NULL;
    bool is_removed = kept && check_is_ours(&arena, index_folder, folder, error) &&
                      (unlink(kept) == 0 || error_set_system(error, "cannot remove %s", kept)) &&
                      version_set_bar(folder, (Slice){0}, error);
    if (is_removed)
        (void)rmdir(folder); /* It stays if the user has put something there. */
    arena_release(&arena);
    return is_removed;
}

bool version_is_barred(const char *version_folder)
{
    Arena arena = {0};
    bool is_barred = file_exists(path_join(&arena, version_folder, BAR_FILE));
    arena_release(&arena);
    return is_barred;
}

void version_read_bar(const char *version_folder, Buffer *reasons)
{
    Arena arena = {0};
    Error ignored;
    if (!file_read(path_join(&arena, version_folder, BAR_FILE), FILE_SIZE_LIMIT, reasons, &ignored))
        buffer_release(reasons);
    arena_release(&arena);
}

bool version_set_bar(const char *version_folder, Slice reasons, Error *error)
{
    Arena arena = {0};
    const char *path = path_join(&arena, version_folder, BAR_FILE);
    bool is_set = reasons.length ? file_write(path, reasons, error)
                                 : unlink(path) == 0 || errno == ENOENT ||
                                       error_set_system(error, "cannot remove %s", path);
    arena_release(&arena);
    return is_set;
}
