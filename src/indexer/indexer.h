/* Writes an index, from compile commands or from shards, and verifies what is kept beside it. */
#ifndef REFSCOPE_INDEXER_INDEXER_H
#define REFSCOPE_INDEXER_INDEXER_H

#include "compdb/compdb.h"

typedef enum { SHARE_AUTO, SHARE_ALWAYS, SHARE_NEVER } ShareMode;

enum { INDEXER_DEFAULT_SECONDS = 600 };

typedef struct {
    CompdbRequest sources;
    const char *index_folder;           /* NULL for ROOT/.refscope */
    unsigned jobs;                      /* 0 for one on each processor */
    unsigned timeout_seconds;           /* for one parse; 0 for the default */
    uint64_t memory_bytes;              /* for one worker; 0 for the default */
    uint64_t cache_bytes;               /* the most that cache/ keeps after a run */
    unsigned shard_number, shard_count; /* the count is 0 to index everything */
    const char *output;                 /* the shard file */
    const char *tablegen;               /* the program to get records from, or NULL */
    ShareMode share;
    bool compiled_only;
    bool profile;
} IndexOptions;

/* Reports progress and a summary on standard error. Succeeds if an index or a shard was written. */
bool indexer_run(const IndexOptions *options, Error *error);

/* Links shard files into the index. `index_folder` is NULL for ROOT/.refscope. */
bool indexer_link(const Strings *shards, const char *index_folder, Error *error);

/* Verifies every byte of a shard file. */
bool indexer_verify_shard(const char *path, Error *error);

/* From the best to the worst. One that a killed run left in mid-change counts as in use. */
typedef enum { CACHE_ABSENT, CACHE_SOUND, CACHE_IN_USE, CACHE_DAMAGED } CacheState;
CacheState indexer_verify_cache(const char *index_folder);

#endif
