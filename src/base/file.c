#include "base/file.h"

#include "base/hash.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)(((uint64_t)time.tv_sec * 1000000000U) + (uint64_t)time.tv_nsec);
}

FileStamp file_stamp_of(const struct stat *status)
{
    return (FileStamp){(uint64_t)status->st_size, status->st_ino, nanoseconds(status->st_mtim),
                       nanoseconds(status->st_ctim)};
}

bool file_stamp(const char *path, FileStamp *stamp)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    *stamp = file_stamp_of(&status);
    return true;
}

uint64_t file_size_of(const char *path)
{
    FileStamp stamp;
    return file_stamp(path, &stamp) ? stamp.size : 0;
}

uint64_t file_identity(const char *path)
{
    struct statx status = {0};
    if (statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS | STATX_BTIME, &status) != 0 ||
        !S_ISREG(status.stx_mode) || status.stx_uid != geteuid())
        return 0;
    uint64_t birth = hash_add_number((uint64_t)status.stx_btime.tv_sec, status.stx_btime.tv_nsec);
    return hash_add_number(status.stx_mask & STATX_BTIME ? birth : 0, status.stx_ino);
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_is_regular(const char *path)
{
    FileStamp stamp;
    return file_stamp(path, &stamp);
}

bool file_is_readable(const char *path)
{
    FileStamp stamp;
    return file_stamp(path, &stamp) && stamp.size <= FILE_SIZE_LIMIT && access(path, R_OK) == 0;
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

int file_open(const char *path, FileStamp *stamp, Error *error)
{
    struct stat status;
    /* It looks first, because merely opening a device can have effects. */
    bool is_other = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    int descriptor = is_other ? -1 : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (!is_other && (descriptor < 0 || fstat(descriptor, &status) != 0)) {
        error_format_system(error, "cannot read %s", path);
    } else if (!S_ISREG(status.st_mode)) {
        error_format(error, "cannot read %s: it is not a regular file", path);
    } else {
        *stamp = file_stamp_of(&status);
        return descriptor;
    }
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

static bool read_open(int descriptor, const char *path, size_t expected, size_t limit,
                      Buffer *content, Error *error)
{
    while (expected <= limit && content->length <= limit) {
        size_t room = content->length <= expected ? expected + 1 - content->length : 65536;
        ssize_t got = read(descriptor, buffer_reserve(content, room), room);
        if (got < 0 && errno != EINTR)
            return error_set_system(error, "cannot read %s", path);
        if (got == 0)
            return true;
        if (got > 0)
            buffer_set_length(content, content->length + (size_t)got);
    }
    return error_set(error, "cannot read %s: it is over the limit of %zu bytes", path, limit);
}

bool file_read(const char *path, size_t limit, Buffer *content, Error *error)
{
    buffer_set_length(content, 0);
    FileStamp stamp;
    int descriptor = file_open(path, &stamp, error);
    if (descriptor < 0)
        return false;
    bool done = read_open(descriptor, path, (size_t)stamp.size, limit, content, error);
    close(descriptor);
    return done;
}

bool file_read_at(int descriptor, uint64_t offset, size_t length, Buffer *out)
{
    for (size_t done = 0; done < length;) {
        size_t left = length - done;
        ssize_t got = pread(descriptor, buffer_reserve(out, left), left, (off_t)(offset + done));
        if (got == 0)
            errno = EIO;
        if (got <= 0 && errno != EINTR)
            return false;
        size_t taken = got > 0 ? (size_t)got : 0;
        buffer_set_length(out, out->length + taken);
        done += taken;
    }
    return true;
}

bool file_read_start(const char *path, size_t most, Buffer *start)
{
    FileStamp stamp;
    Error ignored;
    buffer_set_length(start, 0);
    int descriptor = file_open(path, &stamp, &ignored);
    if (descriptor < 0)
        return false;
    ssize_t length = read(descriptor, buffer_reserve(start, most), most);
    close(descriptor);
    buffer_set_length(start, length > 0 ? (size_t)length : 0);
    return length >= 0;
}

bool file_hash(const char *path, uint64_t *hash, Error *error)
{
    FileStamp stamp;
    int descriptor = file_open(path, &stamp, error);
    if (descriptor < 0)
        return false;
    char block[65536];
    ssize_t got = 0;
    for (*hash = 0; (got = read(descriptor, block, sizeof block)) > 0;)
        *hash = hash_add_slice(*hash, (Slice){block, (size_t)got});
    bool done = got == 0 || error_set_system(error, "cannot read %s", path);
    close(descriptor);
    return done;
}

bool file_write_all(int descriptor, Slice bytes)
{
    while (bytes.length) {
        ssize_t written = write(descriptor, bytes.data, bytes.length);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0)
            bytes = slice_range(bytes, (size_t)written, bytes.length);
    }
    return true;
}

void file_inherit_access(const char *draft, const char *replaced, mode_t removed, mode_t added)
{
    struct stat old;
    if (lstat(replaced, &old) != 0 || !S_ISREG(old.st_mode))
        return;
    if (chown(draft, (uid_t)-1, old.st_gid) != 0 && !(old.st_mode & S_IROTH))
        removed |= S_IRWXG;
    (void)chmod(draft, (old.st_mode & ACCESSPERMS & ~removed) | added); /* not all systems can */
}

bool file_write(const char *path, Slice content, Error *error)
{
    Buffer draft = {0};
    buffer_format(&draft, "%s.%ld.tmp", path, (long)getpid());
    int descriptor = open(draft.data, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    bool done = descriptor >= 0 && file_write_all(descriptor, content);
    if (descriptor >= 0 && close(descriptor) != 0)
        done = false;
    if (!done || rename(draft.data, path) != 0) {
        done = error_set_system(error, "cannot write %s", path);
        unlink(draft.data);
    }
    buffer_release(&draft);
    return done;
}

Strings file_list(Arena *arena, const char *folder)
{
    Strings names = {0};
    DIR *listing = opendir(folder);
    if (!listing)
        return names;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (!string_equal(entry->d_name, ".") && !string_equal(entry->d_name, ".."))
            vector_push(&names, arena_string(arena, entry->d_name));
    closedir(listing);
    return names;
}

bool file_make_folders(const char *path, Error *error)
{
    Buffer prefix = {0};
    bool done = true;
    for (const char *at = path; done && *at; at++) {
        buffer_add_byte(&prefix, *at);
        if ((at[1] == '/' || !at[1]) && !file_is_folder(prefix.data) &&
            mkdir(prefix.data, 0777) != 0 && !(errno == EEXIST && file_is_folder(prefix.data)))
            done = error_set_system(error, "cannot make the folder %s", prefix.data);
    }
    buffer_release(&prefix);
    return done;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    remove(path);
    return 0;
}

void file_remove_all(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
