/* libclang has no hook for its file system, so the worker itself defines the functions of the C
 * library through which LLVM opens files and runs programs. The dynamic linker prefers these. */
#include "index/front/clang/worker/sandbox.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

/* The C library's headers may rename or wrap the real names, so they are given as labels. */
int guarded_open(const char *path, int flags, ...) __asm__("open");
int guarded_open64(const char *path, int flags, ...) __asm__("open64")
    __attribute__((alias("open")));
int refused_spawn(void) __asm__("posix_spawn");
int refused_execve(void) __asm__("execve");
int refused_execv(void) __asm__("execv") __attribute__((alias("execve")));

/* `open` has no parameter that could carry it. */
static bool is_parsing; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

void sandbox_begin_parse(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    is_parsing = true;
}

void sandbox_end_parse(void)
{
    is_parsing = false;
}

static bool is_null_device(const struct stat *status)
{
    struct stat null;
    return S_ISCHR(status->st_mode) && stat("/dev/null", &null) == 0 &&
           status->st_rdev == null.st_rdev;
}

/* Gives 0 or an errno value. It looks first, because merely opening a device can have effects. */
static int objection(const char *path, int flags)
{
    if ((flags & O_ACCMODE) != O_RDONLY || (flags & (O_CREAT | O_TRUNC)))
        return is_parsing ? EROFS : 0;
    struct stat status;
    if (stat(path, &status) != 0)
        return errno;
    if (S_ISREG(status.st_mode))
        return (uint64_t)status.st_size > FILE_SIZE_LIMIT ? EFBIG : 0;
    return S_ISDIR(status.st_mode) || is_null_device(&status) ? 0 : ENOENT;
}

int guarded_open(const char *path, int flags, ...)
{
    int failure = objection(path, flags);
    if (failure) {
        errno = failure;
        return -1;
    }
    va_list rest;
    va_start(rest, flags);
    mode_t mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return openat(AT_FDCWD, path, flags | O_LARGEFILE, mode);
}

int refused_spawn(void)
{
    return EPERM;
}

int refused_execve(void)
{
    errno = EPERM;
    return -1;
}

const char *sandbox_explain(Arena *arena, const char *message)
{
    if (!slice_ends_with(slice_of(message), strerror(EFBIG)))
        return message;
    return arena_format(arena, "%s: it is over the limit of %zu bytes", message, FILE_SIZE_LIMIT);
}
