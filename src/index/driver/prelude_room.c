/* Keeps the preludes on the disk within --cache-size during a run. To make room it removes first
 * those that this run has no part in, and then those whose units are all done. Their facts are in
 * the cache, so that costs only time, after a later edit. */
#include "index/driver/run.h"

#include "index/cache/sweep.h"

static void add_chain(const Run *run, uint32_t layer, Map *ids)
{
    for (; layer != NONE; layer = run->layers.items[layer].parent)
        map_add(ids, run->layers.items[layer].id);
}

/* A unit may yet be moved down to any layer under its own. */
static void find_needed(const Run *run, Map *ids)
{
    for (uint32_t i = 0; i < run->layers.count; i++)
        if (run->layers.items[i].state <= LAYER_RUNNING)
            add_chain(run, i, ids);
    vector_each (task, &run->tasks) {
        if (task->state == TASK_DONE)
            continue;
        add_chain(run, task->layer, ids);
        add_chain(run, task->fallback, ids);
    }
}

static bool remove_unneeded(Run *run, uint64_t most_bytes)
{
    Map kept = {0};
    Map needed = {0};
    find_needed(run, &needed);
    vector_each (layer, &run->layers)
        if (layer->state == LAYER_READY || layer->state == LAYER_RUNNING)
            map_add(&kept, layer->id);
    bool fits = sweep_preludes_down_to(run->prelude_folder, &kept, most_bytes) ||
                sweep_preludes_down_to(run->prelude_folder, &needed, most_bytes);
    vector_each (layer, &run->layers)
        if (layer->state == LAYER_READY && !map_has(&needed, layer->id) &&
            !sweep_prelude_bytes(run->prelude_folder, layer->id))
            layer->state = LAYER_REMOVED;
    map_release(&needed);
    map_release(&kept);
    return fits;
}

/* A layer's size is not known until it is saved, so each is expected to equal the largest yet. */
bool prelude_room_make(Run *run)
{
    uint64_t expected = run->largest_layer;
    vector_each (layer, &run->layers)
        expected += layer->state == LAYER_RUNNING ? run->largest_layer : 0;
    uint64_t limit = run->options->cache_bytes;
    return expected <= limit && remove_unneeded(run, limit - expected);
}

bool prelude_room_admit(Run *run, const Layer *layer)
{
    uint64_t size = sweep_prelude_bytes(run->prelude_folder, layer->id);
    if (size <= run->options->cache_bytes && remove_unneeded(run, run->options->cache_bytes)) {
        run->largest_layer = MAX(run->largest_layer, size);
        return true;
    }
    sweep_prelude(run->prelude_folder, layer->id);
    if (!run->lacked_prelude_room)
        vector_push(&run->notes,
                    "Some preludes did not fit in --cache-size, which slows indexing.");
    run->lacked_prelude_room = true;
    return false;
}
