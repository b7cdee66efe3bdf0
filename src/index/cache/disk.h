/* What the tree's files are like on the disk now. Each path is looked at once, until disk_forget. A
 * file's hash is remembered across runs along with its *stamp* (its size, times and inode), so an
 * unchanged tree is not read again. */
#ifndef REFSCOPE_INDEX_CACHE_DISK_H
#define REFSCOPE_INDEX_CACHE_DISK_H

#include "base/file.h"
#include "base/map.h"
#include "facts/tree.h"
#include "index/compdb/files.h"
#include "index/job/manifest.h"
#include "store/cache.h"

typedef struct {
    uint64_t key; /* the hash of its index path */
    FileStamp stamp;
    uint64_t hash;   /* of its content; 0 if it cannot be read */
    bool is_text;    /* and not one of refscope's own outputs */
    bool is_settled; /* it had not just been written, so a later write must change its stamp */
    bool is_current; /* it was looked at since the last disk_forget */
    bool was_asked;  /* in this run, so its stamp is worth keeping */
} DiskFile;

/* Set `tree`, and zero the rest. */
typedef struct {
    const Tree *tree;
    VECTOR(DiskFile) files;
    Map file_by_key, probes;
    Map public_files; /* keys of unchanged files that a listing found readable by everyone */
    Buffer content;
    double forgotten; /* the time of the last disk_forget, by clock_wall */
    bool has_new_stamps;
} Disk;

void disk_release(Disk *disk);

/* Replaces `content`. An index path has no link in it, so one that it has gained is not followed.
 */
bool disk_read(const Disk *disk, const char *index_path, Buffer *content, Error *error);
/* The pointer lasts until the next call. */
const DiskFile *disk_file(Disk *disk, const char *index_path);
/* Whether a parse would meet the same files today. */
bool disk_agrees(Disk *disk, const Manifest *manifest);
/* The same for a prelude. The compiler refuses one if a header's size or time differs, so those
 * count too. */
bool disk_agrees_with_prelude(Disk *disk, const Manifest *manifest);
/* Makes the next questions look again. */
void disk_forget(Disk *disk);
void disk_forget_file(Disk *disk, const char *index_path);
/* Forgets all, unless that was done a few seconds ago. A short run thus looks at most files once,
 * and a long one does not go on with what it saw at its start. */
void disk_forget_if_old(Disk *disk);
/* Spares a second look at each file whose recalled stamp is the one that a listing saw. */
void disk_take_listed_stamps(Disk *disk, const ListedStamps *stamps);

/* The key under which the cache keeps the stamps and hashes. It changes with their meaning, such as
 * which files count as text. */
enum { DISK_STAMPS_KEY = 2 };
/* Without the stamps of the last run, every file is read and hashed again. */
void disk_recall_stamps(Disk *disk, Cache *cache);
/* Does nothing if there is nothing new to keep. */
void disk_save_stamps(const Disk *disk, Cache *cache);

#endif
