/* Writes an index, from compile commands or from shards, and verifies what is kept beside it. */
#ifndef REFSCOPE_INDEX_DRIVER_INDEXER_H
#define REFSCOPE_INDEX_DRIVER_INDEXER_H

#include "index/cache/verify.h"
#include "index/compdb/compdb.h"
#include "index/driver/settings.h"

typedef enum { SHARE_AUTO, SHARE_ALWAYS, SHARE_NEVER } ShareMode;

/* Whether to parse the files that no command reads. */
typedef enum { GUESS_AUTO, GUESS_ALL, GUESS_NONE } GuessMode;

enum { INDEXER_DEFAULT_SECONDS = 600 };

typedef struct IndexOptions {
    const char *index_folder;           /* NULL to find it */
    unsigned jobs;                      /* 0 for one on each processor */
    unsigned shard_number, shard_count; /* the count is 0 to index everything */
    const char *output;                 /* the shard file */
    const char *save_as;                /* the name under which to keep the index too, or NULL */
    bool profile;
    bool forget;

    /* The run joins the `given` settings with those that the index remembers. It fills in the
     * paths, the root and the excludes of `sources`, and has `read_settings` fill in the rest.
     * The options of front ends stay in the settings, and have no field here. */
    const Settings *given;
    bool (*read_settings)(const Settings *settings, struct IndexOptions *options, Error *error);

    CompdbRequest sources;
    unsigned timeout_seconds; /* for one parse; 0 for the default */
    uint64_t memory_bytes;    /* for one worker; 0 for the default */
    uint64_t cache_bytes;     /* for all of cache/ after a run, and for preludes during it */
    ShareMode share;
    GuessMode guess;
    bool compiled_only;
} IndexOptions;

/* Reports progress and a summary on standard error. Succeeds if an index or a shard was written. */
bool indexer_run(const IndexOptions *options, Error *error);

/* Links shard files into the index. Of the options it takes `index_folder`, which is NULL for
 * ROOT/.refscope, `save_as` and `forget`. The index remembers the shards' settings, and with
 * `forget` nothing else. */
bool indexer_link(const Strings *shards, const IndexOptions *options, Error *error);

/* Verifies every byte of a shard file. */
bool indexer_verify_shard(const char *path, Error *error);

CacheState indexer_verify_cache(const char *index_folder);

#endif
