/* What is on disk now, asked once for each path. Hashes are remembered across runs by the file's
 * size, times and inode, so an unchanged tree is not read again. */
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
    bool is_current;
    bool was_asked;
} DiskFile;

/* Set `tree`, and zero the rest. */
typedef struct {
    const Tree *tree;
    VECTOR(DiskFile) files;
    Map file_by_key, probes;
    Map public_files; /* keys of unchanged files that a listing found readable by everyone */
    Buffer content;
    double forgotten; /* when it last was, by clock_wall */
    bool has_news;
} Disk;

void disk_release(Disk *disk);

/* Replaces `content`. An index path has no link in it, so one that it has gained is not followed.
 */
bool disk_read(const Disk *disk, const char *index_path, Buffer *content, Error *error);
/* The pointer lasts until the next call. */
const DiskFile *disk_file(Disk *disk, const char *index_path);
/* Whether a parse would meet the same files today. */
bool disk_agrees(Disk *disk, const Manifest *manifest);
/* Whether the compiler would still load a prelude. */
bool disk_agrees_to_the_second(Disk *disk, const Manifest *manifest);
/* Makes the next questions look again. */
void disk_forget(Disk *disk);
void disk_forget_file(Disk *disk, const char *index_path);
/* Forgets all, unless that was done a few seconds ago. A short run thus looks at most files once,
 * and a long one does not go on with what it saw at its start. */
void disk_forget_if_old(Disk *disk);
/* Spares a second look at each file whose recalled stamp is the one that a listing saw. */
void disk_take_sightings(Disk *disk, const Sightings *sightings);

/* The key under which the cache keeps the stamps and hashes. It changes with their meaning, such as
 * which files count as text. */
enum { DISK_STAMPS_KEY = 2 };
/* Without the stamps of the last run, every file is read and hashed again. */
void disk_recall_stamps(Disk *disk, Cache *cache);
/* Does nothing if there is nothing new to keep. */
void disk_save_stamps(const Disk *disk, Cache *cache);

#endif
