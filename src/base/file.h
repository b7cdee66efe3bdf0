/* Whole files and folders. Errors name the path. */
#ifndef REFSCOPE_BASE_FILE_H
#define REFSCOPE_BASE_FILE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>
#include <sys/stat.h>

/* The largest source file that is read. Offsets into one fit 32 bits. */
#define FILE_SIZE_LIMIT ((size_t)1 << 30)

/* What stat says of a regular file: if it is the same, so is the content. */
typedef struct {
    uint64_t size, inode;
    int64_t modified, changed; /* nanoseconds since 1970 */
} FileStamp;

FileStamp file_stamp_of(const struct stat *status);
/* False for anything but a regular file. */
bool file_stamp(const char *path, FileStamp *stamp);
/* 0 for anything but a regular file. */
uint64_t file_size_of(const char *path);
/* A number that tells a file from every other, even from a copy of it, and that nobody can predict.
 * A file that holds its own identity therefore proves that it was written here. It is a hash of the
 * inode and the time of birth, which chmod and mv keep. 0 for anything but a regular file that this
 * user owns. */
uint64_t file_identity(const char *path);
bool file_exists(const char *path); /* of any type */
bool file_is_regular(const char *path);
/* Whether it is regular, within FILE_SIZE_LIMIT, and open to this user. */
bool file_is_readable(const char *path);
bool file_is_folder(const char *path);
bool file_is_link(const char *path);

/* Replaces `content`. Refuses, without blocking, what is not a regular file or exceeds `limit`. */
bool file_read(const char *path, size_t limit, Buffer *content, Error *error);
/* Replaces `start` with the first bytes of a file, up to `most`. False if it is not a regular one,
 * or cannot be read. */
bool file_read_start(const char *path, size_t most, Buffer *start);
/* Appends `length` bytes from `offset` on. On failure errno says why; it is EIO if the file ends
 * before. */
bool file_read_at(int descriptor, uint64_t offset, size_t length, Buffer *out);
/* Opens for reading, with the same refusal of what is not a regular file. Gives -1 on failure. */
int file_open(const char *path, FileStamp *stamp, Error *error);
/* A hash of the content, which is read a block at a time. It is not that of hash_slice. */
bool file_hash(const char *path, uint64_t *hash, Error *error);
/* Writes beside `path` and renames, so that nobody sees half a file. It does not sync. */
bool file_write(const char *path, Slice content, Error *error);
/* Gives `draft` the group and the mode of the regular file that it will replace, if there is one,
 * less the `removed` bits and with the `added` ones. If the group cannot be kept, it gets no
 * rights. */
void file_inherit_access(const char *draft, const char *replaced, mode_t removed, mode_t added);
/* Retries short and interrupted writes. On failure errno says why. */
bool file_write_all(int descriptor, Slice bytes);
/* The names in a folder, in no order, without "." and "..". None if it cannot be read. The caller
 * releases the vector. */
Strings file_list(Arena *arena, const char *folder);
bool file_make_folders(const char *path, Error *error);
/* Removes a file, or a folder and all in it, following no link. A missing one is fine. */
void file_remove_all(const char *path);

#endif
