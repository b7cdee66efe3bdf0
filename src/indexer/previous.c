/* What the cache knows of the index that is already in the folder. */
#include "indexer/run.h"

#include "base/hash.h"
#include "base/path.h"

#define STAMP_KEY hash_string("the stamp of the index")
#define DATABASE_KEY hash_string("whether it came of a database")

/* Nobody can choose a file's inode and change time, as they could its content. 0 without a file. */
static uint64_t hash_stamp(Run *run)
{
    FileStamp stamp;
    if (!file_stamp(path_join(&run->arena, run->folder, STORE_FILE_NAME), &stamp))
        return 0;
    return hash_add_number(hash_add_number(stamp.size, stamp.inode), (uint64_t)stamp.changed);
}

bool previous_is_ours(Run *run)
{
    return cache_get_hash(run->cache, STAMP_KEY) == hash_stamp(run);
}

bool previous_may_be_replaced(Run *run, Error *error)
{
    if (!run->compdb.guessed_folder || !cache_get_hash(run->cache, DATABASE_KEY) ||
        !hash_stamp(run))
        return true;
    return error_set(error,
                     "%s has no compile_commands.json, but the index was made from one; generate "
                     "it again, or delete %s/" STORE_FILE_NAME " to index with guessed flags",
                     run->compdb.guessed_folder, run->folder);
}

static void remember(Run *run, uint64_t key, uint64_t value)
{
    if (cache_get_hash(run->cache, key) != value)
        cache_put_hash(run->cache, key, value);
    vector_push(&run->assembly.manifests, key);
}

void previous_replace(Run *run)
{
    remember(run, STAMP_KEY, hash_stamp(run));
    remember(run, DATABASE_KEY, !run->compdb.guessed_folder);
}
