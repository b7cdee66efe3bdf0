#include "index/cache/sweep.h"

#include "base/path.h"
#include "index/job/job.h"

#include <unistd.h>

/* Each run that changes the index goes through all keys, so old facts are bounded by the current
 * ones too, however much room there is. */
enum { OLD_FACTS_FACTOR = 3, OLD_FACTS_LEAST_BYTES = 100000000 };

static const char *const extensions[] = {"h", "pch", "record"};

uint64_t sweep_prelude_bytes(const char *folder, uint64_t id)
{
    Arena arena = {0};
    uint64_t size = 0;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        size += file_size_of(prelude_path(&arena, folder, id, extensions[i]));
    arena_release(&arena);
    return size;
}

void sweep_prelude(const char *folder, uint64_t id)
{
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        unlink(prelude_path(&arena, folder, id, extensions[i]));
    arena_release(&arena);
}

typedef struct {
    uint64_t id;
    uint32_t units, order;
} Ranked;

/* A layer has at least the units of any on top of it, and was met before them. */
static int compare_ranked(const void *left, const void *right)
{
    const Ranked *a = left;
    const Ranked *b = right;
    return a->units != b->units ? COMPARE(b->units, a->units) : COMPARE(a->order, b->order);
}

static void choose_preludes(const Sweep *sweep, uint64_t room, Map *kept)
{
    VECTOR(Ranked) ranked = {0};
    vector_each (prelude, &sweep->inventory->preludes)
        vector_push(&ranked, (Ranked){prelude->id, prelude->units, (uint32_t)ranked.count});
    vector_sort(&ranked, compare_ranked);
    vector_each (prelude, &ranked) {
        uint64_t size = sweep_prelude_bytes(sweep->prelude_folder, prelude->id);
        if (size > room)
            break;
        room -= size;
        map_add(kept, prelude->id);
    }
    vector_release(&ranked);
}

/* Whether prelude_path gave the name, which a killed writer may have left with a suffix. The folder
 * may hold the user's files too. */
static bool is_prelude_name(const char *name)
{
    enum { ID_DIGITS = 16 };
    if (strspn(name, "0123456789abcdef") != ID_DIGITS || name[ID_DIGITS] != '.')
        return false;
    const char *rest = name + ID_DIGITS + 1;
    return slice_is_one_of((Slice){rest, strcspn(rest, ".-")}, extensions, COUNT_OF(extensions));
}

bool sweep_preludes_down_to(const char *folder, const Map *needed, uint64_t most_bytes)
{
    Arena arena = {0};
    Strings names = file_list(&arena, folder);
    vector_keep_if(name, &names, is_prelude_name(*name));
    vector_sort(&names, compare_strings);
    uint64_t size = 0;
    vector_each (name, &names)
        size += file_size_of(path_join(&arena, folder, *name));
    uint64_t removed = 0; /* The files of one layer stand side by side, and go together. */
    vector_each (name, &names) {
        uint64_t id = strtoull(*name, NULL, 16);
        if (map_has(needed, id) || (most_bytes && size <= most_bytes && id != removed))
            continue;
        const char *path = path_join(&arena, folder, *name);
        size -= MIN(size, file_size_of(path));
        unlink(path);
        removed = id;
    }
    vector_release(&names);
    arena_release(&arena);
    return size <= most_bytes;
}

static void sweep_preludes(const Sweep *sweep, uint64_t room)
{
    Map kept = {0};
    choose_preludes(sweep, room, &kept);
    sweep_preludes_down_to(sweep->prelude_folder, &kept, 0);
    map_release(&kept);
}

static void set_old_facts_aside(const Sweep *sweep)
{
    Map manifests = {0};
    map_add(&manifests, DISK_STAMPS_KEY);
    vector_each (key, &sweep->inventory->manifests)
        map_add(&manifests, *key);
    vector_each (prelude, &sweep->inventory->preludes)
        map_add(&manifests, prelude->id);
    cache_set_aside(
        sweep->inventory->cache,
        (const Map *[]){
            [SHELF_MANIFESTS] = &manifests, [SHELF_FRAGMENTS] = &sweep->inventory->fragments});
    map_release(&manifests);
}

/* The file must have been committed, so that it has its true size. */
static uint64_t room_for_old_facts(const Sweep *sweep)
{
    uint64_t size = file_size_of(sweep->cache_path);
    uint64_t current = size - MIN(size, cache_spare_bytes(sweep->inventory->cache));
    uint64_t left = sweep->most_bytes - MIN(sweep->most_bytes, current);
    return MIN(left / 2, MAX(current * OLD_FACTS_FACTOR, OLD_FACTS_LEAST_BYTES));
}

static bool sweep_facts(const Sweep *sweep, Error *error)
{
    Cache *cache = sweep->inventory->cache;
    set_old_facts_aside(sweep);
    if (!cache_commit(cache, error))
        return false;
    cache_evict(cache, room_for_old_facts(sweep));
    if (!cache_commit(cache, error))
        return false;
    /* Pages that are left partly empty may keep the file larger than its blobs. */
    if (file_size_of(sweep->cache_path) > sweep->most_bytes)
        cache_evict(cache, 0);
    return cache_commit(cache, error);
}

void sweep_cache(const Sweep *sweep)
{
    disk_save_stamps(sweep->inventory->disk, sweep->inventory->cache);
    bool must_sweep =
        sweep->index_changed || file_size_of(sweep->cache_path) > sweep->most_bytes / 2;
    Error failure;
    if (!(must_sweep ? sweep_facts(sweep, &failure)
                     : cache_commit(sweep->inventory->cache, &failure)))
        vector_push(sweep->notes, arena_format(sweep->arena, "The cache could not be tidied: %s.",
                                               failure.message));
    uint64_t limit = sweep->most_bytes;
    uint64_t facts = file_size_of(sweep->cache_path);
    sweep_preludes(sweep, limit - MIN(limit, facts));
    if (facts > limit || cache_is_damaged(sweep->inventory->cache))
        cache_remove(sweep->cache_path);
    if (facts > limit)
        vector_push(sweep->notes,
                    "The facts alone exceed --cache-size, so they were not kept, and the "
                    "next run will parse everything again.");
}
