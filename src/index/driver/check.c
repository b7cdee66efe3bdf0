/* What `refscope check` verifies besides the index: shard files, and every cache in the index
 * folder, since each shard has its own. It changes nothing. */
#include "index/driver/indexer.h"

#include "base/file.h"
#include "base/path.h"
#include "index/driver/folder.h"
#include "index/shards/shard.h"

#include <unistd.h>

bool indexer_verify_shard(const char *path, Error *error)
{
    Shard shard;
    bool is_sound = shard_open(&shard, path, error);
    shard_release(&shard);
    return is_sound;
}

static CacheState verify_under_lock(Arena *arena, const char *guarded, const char *folder)
{
    if (!file_is_regular(path_join(arena, folder, CACHE_FILE_NAME)))
        return CACHE_ABSENT;
    int lock = folder_lock_to_read(guarded);
    if (lock < 0)
        return CACHE_IN_USE;
    CacheState state = verify_cache(folder);
    close(lock);
    return state;
}

CacheState indexer_verify_cache(const char *index_folder)
{
    Arena arena = {0};
    const char *folder = path_join(&arena, index_folder, CACHE_FOLDER_NAME);
    CacheState worst = verify_under_lock(&arena, index_folder, folder);
    Strings names = file_list(&arena, folder);
    vector_each (name, &names) {
        const char *inner = path_join(&arena, folder, *name);
        CacheState state = string_starts_with(*name, SHARD_CACHE_PREFIX)
                               ? verify_under_lock(&arena, inner, inner)
                               : CACHE_ABSENT;
        worst = MAX(worst, state);
    }
    vector_release(&names);
    arena_release(&arena);
    return worst;
}
