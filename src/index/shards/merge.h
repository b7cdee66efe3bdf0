/* Makes sure that shards are all of one run and all there, and joins them into one input for the
 * linker. Their texts and facts stay on disk until the linker reads them. */
#ifndef REFSCOPE_INDEX_SHARDS_MERGE_H
#define REFSCOPE_INDEX_SHARDS_MERGE_H

#include "base/map.h"
#include "index/shards/shard.h"

typedef struct {
    const char *shard;
    Blob blob;
} StoredBlob;

typedef struct {
    LinkFile file;
    StoredBlob text;
    VECTOR(StoredBlob) facts;
} MergedFile;

/* One way in which guessed units read a file. */
typedef struct {
    const char *shard;
    ShardFile file;
} Variant;

/* Callers read `first` and use `input`. */
typedef struct {
    Arena arena;
    Shard first; /* its tree and its settings stand for all */
    Map shard_by_number, units, file_by_path, fragments;
    VECTOR(MergedFile) files;
    VECTOR(Variant) variants;
    Map variant_by_key;
    LinkInput input; /* the caller adds the threads, the permissions and the progress */
} Merge;

/* There is at least one path, and they are borrowed. `merge` must not move afterwards. Release it
 * either way. */
bool merge_shards(Merge *merge, const Strings *paths, Error *error);
void merge_release(Merge *merge);

#endif
