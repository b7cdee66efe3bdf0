#include "index/cache/verify.h"

#include "base/file.h"
#include "base/output.h"
#include "base/path.h"
#include "index/cache/stored_manifest.h"
#include "index/job/job.h"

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

CacheState verify_cache(const char *folder)
{
    Arena arena = {0};
    Cache *cache = cache_open_to_read(path_join(&arena, folder, CACHE_FILE_NAME));
    CacheState state = cache ? CACHE_DAMAGED : CACHE_IN_USE;
    if (cache && cache_is_sound(cache) &&
        are_preludes_sound(&arena, cache, path_join(&arena, folder, PRELUDE_FOLDER_NAME)))
        state = CACHE_SOUND;
    cache_close(cache);
    arena_release(&arena);
    return state;
}
