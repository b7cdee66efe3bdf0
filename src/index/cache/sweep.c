/* The cache holds what the current index was made of, and nothing older. Preludes are most of its
 * bytes, and only save time, so past the size limit those that fewest units use go first. */
#include "index/driver/run.h"

#include "base/hash.h"
#include "base/path.h"

#include <unistd.h>

/* It changes with the meaning of what is stored under it, such as which files count as text. */
enum { STAMPS_KEY = 2 };

/* Without them, files are read and hashed again. */
void stamps_recall(Run *run)
{
    Buffer stamps = {0};
    if (cache_get(run->cache, SHELF_MANIFESTS, STAMPS_KEY, &stamps))
        disk_decode(&run->disk, buffer_slice(&stamps));
    buffer_release(&stamps);
}

static void save_stamps(Run *run)
{
    Buffer stamps = {0};
    disk_encode(&run->disk, &stamps);
    cache_put(run->cache, SHELF_MANIFESTS, STAMPS_KEY, buffer_slice(&stamps));
    buffer_release(&stamps);
}

static uint64_t size_of(const char *path)
{
    FileStamp stamp = {0};
    file_stamp(path, &stamp);
    return stamp.size;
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

static void choose_preludes(Run *run, uint64_t room, Map *kept)
{
    VECTOR(Ranked) ranked = {0};
    vector_each (prelude, &run->inventory.preludes)
        vector_push(&ranked, (Ranked){prelude->id, prelude->units, (uint32_t)ranked.count});
    vector_sort(&ranked, compare_ranked);
    vector_each (prelude, &ranked) {
        uint64_t size =
            size_of(prelude_path(&run->arena, run->prelude_folder, prelude->id, "pch")) +
            size_of(prelude_path(&run->arena, run->prelude_folder, prelude->id, "record"));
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
    static const char *const extensions[] = {"h", "pch", "record"};
    if (strspn(name, "0123456789abcdef") != ID_DIGITS || name[ID_DIGITS] != '.')
        return false;
    const char *rest = name + ID_DIGITS + 1;
    return slice_is_one_of((Slice){rest, strcspn(rest, ".-")}, extensions, COUNT_OF(extensions));
}

static void sweep_preludes(Run *run, uint64_t room)
{
    Map kept = {0};
    choose_preludes(run, room, &kept);
    Strings names = file_list(&run->arena, run->prelude_folder);
    vector_each (name, &names)
        if (is_prelude_name(*name) && !map_has(&kept, strtoull(*name, NULL, 16)))
            unlink(path_join(&run->arena, run->prelude_folder, *name));
    vector_release(&names);
    map_release(&kept);
}

static void sweep_facts(Run *run)
{
    Map manifests = {0};
    map_add(&manifests, STAMPS_KEY);
    vector_each (key, &run->inventory.manifests)
        map_add(&manifests, *key);
    vector_each (task, &run->tasks)
        if (task->outcome != UNIT_FAILED)
            map_add(&manifests, task->key);
    vector_each (prelude, &run->inventory.preludes)
        map_add(&manifests, prelude->id);
    vector_each (layer, &run->layers)
        if (map_has(&run->inventory.prelude_by_id, layer->id))
            map_add(&manifests, layer->key);
    cache_sweep(run->cache, SHELF_MANIFESTS, &manifests);
    cache_sweep(run->cache, SHELF_FRAGMENTS, &run->inventory.fragments);
    map_release(&manifests);
}

void sweep_cache(Run *run, bool index_changed)
{
    if (run->disk.has_news)
        save_stamps(run);
    if (index_changed)
        sweep_facts(run);
    Error failure;
    if (!cache_commit(run->cache, &failure))
        vector_push(&run->notes, arena_format(&run->arena, "The cache could not be tidied: %s.",
                                              failure.message));
    uint64_t limit = run->options->cache_bytes / MAX(run->options->shard_count, 1);
    uint64_t facts = size_of(run->cache_path);
    sweep_preludes(run, limit - MIN(limit, facts));
    if (facts > limit || cache_is_damaged(run->cache))
        cache_remove(run->cache_path);
    if (facts > limit)
        vector_push(&run->notes,
                    "The facts alone exceed --cache-size, so they were not kept, and the "
                    "next run will parse everything again.");
}
