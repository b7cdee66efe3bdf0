#include "indexer/folder.h"

#include "base/file.h"
#include "base/path.h"
#include "base/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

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
    const char *path = chosen ? path_resolve(arena, chosen) : path_join(arena, root, ".refscope");
    /* Only a folder that is refscope's own may hide from git: the user's may hold other things. */
    bool is_own = !chosen || !file_exists(path);
    const char *ignore = path_join(arena, path, ".gitignore");
    bool made = make_writable(path, error) &&
                (!is_own || file_exists(ignore) || file_write(ignore, slice_of("*\n"), error));
    return made ? path : NULL;
}

const char *folder_make_inner(Arena *arena, const char *parent, const char *name, Error *error)
{
    const char *path = path_join(arena, parent, name);
    return make_writable(path, error) ? path : NULL;
}

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* Some file systems have no locks. Two runs may then spoil the cache, but not the index. */
int folder_lock(const char *path, Error *error)
{
    int descriptor = open_folder(path);
    if (descriptor < 0) {
        error_format_system(error, "cannot open %s", path);
        return -1;
    }
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        terminal_say("Waiting for another refscope that is using %s", path);
        while (flock(descriptor, LOCK_EX) != 0 && errno == EINTR)
            continue;
    }
    return descriptor;
}

int folder_lock_to_read(const char *path)
{
    int descriptor = open_folder(path);
    if (descriptor < 0 || flock(descriptor, LOCK_SH | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return descriptor;
    close(descriptor);
    return -1;
}
