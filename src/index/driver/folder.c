#include "index/driver/folder.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "index/driver/foreign_files.h"
#include "store/store.h"
#include "text/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool folder_has_usual_name(const char *folder)
{
    return string_equal(path_name(folder), STORE_FOLDER_NAME);
}

static bool make_writable(const char *path, Error *error)
{
    if (file_is_link(path))
        return error_set(error,
                         "%s is a link, which refscope will not write through; remove it, or name "
                         "another index folder with --index",
                         path);
    return file_make_folders(path, error) &&
           (access(path, W_OK) == 0 || error_set_system(error, "cannot write in %s", path));
}

const char *folder_make(Arena *arena, const char *chosen, const char *root, Error *error)
{
    const char *path =
        chosen ? path_normalize(arena, chosen) : path_join(arena, root, STORE_FOLDER_NAME);
    if (chosen && !(folder_has_usual_name(path) && file_is_link(path)))
        path = path_resolve(arena, chosen);
    /* Only a folder that is refscope's own may hide from git: the user's may hold other things. */
    bool is_own = folder_has_usual_name(path) || !file_exists(path);
    const char *ignore = path_join(arena, path, ".gitignore");
    bool made = make_writable(path, error) && foreign_check_folder(path, error) &&
                (!is_own || file_exists(ignore) || file_write(ignore, slice_of("*\n"), error));
    return made ? path : NULL;
}

const char *folder_make_inner(Arena *arena, const char *parent, const char *name, Error *error)
{
    const char *path = path_join(arena, parent, name);
    (void)mkdir(path, S_IRWXU); /* If that fails, the next step says why. */
    return make_writable(path, error) ? path : NULL;
}

static bool holds_only_caches(Arena *arena, const char *path)
{
    Strings names = file_list(arena, path);
    bool are_ours = true;
    vector_each (name, &names)
        are_ours &= string_starts_with(*name, CACHE_FILE_NAME) ||
                    string_equal(*name, PRELUDE_FOLDER_NAME) ||
                    string_starts_with(*name, SHARD_CACHE_PREFIX);
    vector_release(&names);
    return are_ours;
}

const char *folder_make_cache(Arena *arena, const char *index_folder, Error *error)
{
    const char *path = folder_make_inner(arena, index_folder, CACHE_FOLDER_NAME, error);
    struct stat status;
    mode_t of_others = S_IRWXG | S_IRWXO;
    /* Some file systems have no modes, and that is no reason to stop. */
    if (path && lstat(path, &status) == 0 && (status.st_mode & of_others) &&
        status.st_uid == geteuid() &&
        (folder_has_usual_name(index_folder) || holds_only_caches(arena, path)))
        (void)chmod(path, status.st_mode & ALLPERMS & ~of_others);
    return path;
}

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* Some file systems have no locks. Two runs may then spoil the cache, but not the index. */
static bool is_held_by_another(int descriptor, int kind)
{
    return flock(descriptor, kind | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

int folder_lock(const char *path, unsigned seconds, Error *error)
{
    int descriptor = open_folder(path);
    if (descriptor < 0) {
        error_format_system(error, "cannot open %s", path);
        return -1;
    }
    if (!is_held_by_another(descriptor, LOCK_EX))
        return descriptor;
    terminal_say("Waiting for another refscope that is using %s", path);
    for (double end = clock_wall() + seconds; clock_wall() < end;) {
        clock_sleep(0.05);
        if (!is_held_by_another(descriptor, LOCK_EX))
            return descriptor;
    }
    close(descriptor);
    error_format(error, "%s is still in use after %u second%s; try again later", path, seconds,
                 plural(seconds));
    return -1;
}

int folder_lock_to_read(const char *path)
{
    int descriptor = open_folder(path);
    if (descriptor < 0 || !is_held_by_another(descriptor, LOCK_SH))
        return descriptor;
    close(descriptor);
    return -1;
}
