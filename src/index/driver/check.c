/* What `refscope check` verifies besides the index: shards, and the cache. It changes nothing. */
#include "index/driver/indexer.h"

#include "base/file.h"
#include "base/path.h"
#include "index/cache/inventory.h"
#include "index/driver/folder.h"
#include "index/job/job.h"
#include "index/shards/shard.h"

#include <unistd.h>

bool indexer_verify_shard(const char *path, Error *error)
{
    Shard shard;
    bool is_sound = shard_open(&shard, path, error);
    shard_release(&shard);
    return is_sound;
}

/* Files that no manifest describes are left by a run that was killed, and are never loaded. */
static bool are_preludes_sound(Arena *arena, Cache *cache, const char *folder)
{
    Strings names = file_list(arena, folder);
    bool are_sound = true;
    vector_each (name, &names) {
        StoredManifest stored = {0};
        if (string_equal(path_extension(*name), ".pch") &&
            stored_manifest_load(&stored, cache, strtoull(*name, NULL, 16)))
            are_sound &=
                prelude_files(folder, stored.manifest.id).hash == stored.manifest.saved.hash;
        stored_manifest_release(&stored);
    }
    vector_release(&names);
    return are_sound;
}

static CacheState verify_cache(Arena *arena, const char *guarded, const char *folder)
{
    const char *path = path_join(arena, folder, CACHE_FILE_NAME);
    if (!file_is_regular(path))
        return CACHE_ABSENT;
    int lock = folder_lock_to_read(guarded);
    if (lock < 0)
        return CACHE_IN_USE;
    Cache *cache = cache_open_to_read(path);
    CacheState state = cache ? CACHE_DAMAGED : CACHE_IN_USE;
    if (cache && cache_is_sound(cache) &&
        are_preludes_sound(arena, cache, path_join(arena, folder, PRELUDE_FOLDER_NAME)))
        state = CACHE_SOUND;
    cache_close(cache);
    close(lock);
    return state;
}

CacheState indexer_verify_cache(const char *index_folder)
{
    Arena arena = {0};
    const char *folder = path_join(&arena, index_folder, CACHE_FOLDER_NAME);
    CacheState worst = verify_cache(&arena, index_folder, folder);
    Strings names = file_list(&arena, folder);
    vector_each (name, &names) {
        const char *inner = path_join(&arena, folder, *name);
        CacheState state =
            string_starts_with(*name, "shard-") ? verify_cache(&arena, inner, inner) : CACHE_ABSENT;
        worst = MAX(worst, state);
    }
    vector_release(&names);
    arena_release(&arena);
    return worst;
}
