#include "indexer/folder.h"

#include "base/file.h"
#include "base/path.h"
#include "base/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

const char *folder_make(Arena *arena, const char *chosen, const char *root, Error *error)
{
    const char *path = chosen ? path_resolve(arena, chosen) : path_join(arena, root, ".refscope");
    /* Only a folder that is refscope's own may hide from git: the user's may hold other things. */
    bool is_own = !chosen || !file_exists(path);
    const char *ignore = path_join(arena, path, ".gitignore");
    bool made = file_make_folders(path, error) &&
                (!is_own || file_exists(ignore) || file_write(ignore, slice_of("*\n"), error));
    return made ? path : NULL;
}

int folder_lock(const char *path, Error *error)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) {
        error_format_system(error, "cannot open %s", path);
        return -1;
    }
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        terminal_say("Waiting for another refscope that is writing %s", path);
        while (flock(descriptor, LOCK_EX) != 0 && errno == EINTR) {
        }
    }
    return descriptor;
}
