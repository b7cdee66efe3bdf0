#include "base/durable.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* The kernel copies what it can. Whatever stops it, the plain loop finishes or meets too. */
static bool copy_content(int source, int target)
{
    while (copy_file_range(source, NULL, target, NULL, (size_t)1 << 30, 0) > 0)
        continue;
    char block[65536];
    for (;;) {
        ssize_t got = read(source, block, sizeof block);
        if (got == 0)
            return true;
        if (got < 0 ? errno != EINTR : !file_write_all(target, (Slice){block, (size_t)got}))
            return false;
    }
}

/* The two hints may fail without harm. Blocks that are allotted at once are quicker to fill, and if
 * the disk starts on them now, little is left for the sync. */
static bool copy_with_hints(int source, int target)
{
    struct stat status;
    if (fstat(source, &status) == 0)
        (void)fallocate(target, FALLOC_FL_KEEP_SIZE, 0, status.st_size);
    bool done = copy_content(source, target);
    if (done)
        (void)sync_file_range(target, 0, 0, SYNC_FILE_RANGE_WRITE);
    return done;
}

static bool copy_open(int source, const char *to)
{
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (target < 0)
        return false;
    bool done = ioctl(target, FICLONE, source) == 0 || copy_with_hints(source, target);
    return close(target) == 0 && done;
}

bool durable_copy(const char *from, const char *to, Error *error)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return error_set_system(error, "cannot read %s", from);
    bool done = copy_open(source, to) || error_set_system(error, "cannot write %s", to);
    close(source);
    return done;
}

static bool sync_path(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool done = fsync(descriptor) == 0;
    return close(descriptor) == 0 && done;
}

bool durable_rename(const char *from, const char *to, const char *folder, Error *error)
{
    if (!sync_path(from) || rename(from, to) != 0)
        return error_set_system(error, "cannot write %s", to);
    (void)sync_path(folder); /* If this fails, the worst that a crash can leave is the old file. */
    return true;
}

int durable_create(const char *draft, const char *path, mode_t denied, Error *error)
{
    unlink(draft);
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE & ~denied);
    if (descriptor < 0)
        error_format_system(error, "cannot write %s", path);
    else
        file_inherit_access(draft, path, denied, 0);
    return descriptor;
}

bool durable_finish(int descriptor, bool is_whole, const char *draft, const char *path,
                    Error *error)
{
    Arena arena = {0};
    if (close(descriptor) != 0 && is_whole)
        is_whole = error_set_system(error, "cannot write %s", path);
    bool done = is_whole && durable_rename(draft, path, path_folder(&arena, path), error);
    if (!done)
        unlink(draft);
    arena_release(&arena);
    return done;
}
