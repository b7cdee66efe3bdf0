/* The preludes of a run. A prelude is a stack of *layers*, each a precompiled header on top of its
 * parent, so units that agree on only their first headers still share those.
 *
 * A layer comes from one of two places. The planner (index/prelude/plan) proposes it, and it is
 * then looked for in the cache by what it is made of, or else built. Or a changed unit's old
 * manifest names it by its id, which spares planning after a small edit. */
#include "index/driver/run.h"

#include "base/hash.h"
#include "index/cache/stored_manifest.h"

void layers_release(Run *run)
{
    vector_each (layer, &run->layers) {
        recipe_release(&layer->recipe);
        map_release(&layer->files);
    }
    vector_release(&run->layers);
    planning_release(run);
}

void layer_chain(const Run *run, uint32_t layer, Hashes *ids)
{
    if (layer == NONE)
        return;
    layer_chain(run, run->layers.items[layer].parent, ids);
    vector_push(ids, run->layers.items[layer].id);
}

void layer_accept(Layer *layer, const Manifest *manifest)
{
    layer->state = LAYER_READY;
    layer->id = manifest->id;
    vector_each (input, &manifest->inputs)
        map_add(&layer->files, hash_string(input->path));
}

/* The compiler believes whatever it loads, so the files must be just those that a worker saved. */
static bool are_files_untouched(const Run *run, const Manifest *manifest)
{
    PreludeFiles files = prelude_files(run->prelude_folder, manifest->id);
    return files.hash && files.hash == manifest->saved.hash &&
           files.changed == manifest->saved.changed;
}

static bool load(Run *run, Layer *layer, uint64_t id)
{
    StoredManifest stored;
    const Manifest *manifest = &stored.manifest;
    bool is_usable = stored_manifest_load(&stored, run->cache, id) &&
                     disk_agrees_with_prelude(&run->disk, manifest) &&
                     are_files_untouched(run, manifest);
    if (is_usable)
        layer_accept(layer, manifest);
    stored_manifest_release(&stored);
    return is_usable;
}

bool layer_find(Run *run, Layer *layer)
{
    /* A mended layer keeps its key, so that a later run need not mend it again. */
    if (layer->mendings)
        return false;
    uint64_t below = layer->parent == NONE ? 0 : run->layers.items[layer->parent].id;
    layer->key = recipe_hash(hash_add_number(run->dialects.items[layer->dialect].key, below),
                             &layer->recipe);
    uint64_t id = cache_get_hash(run->cache, layer->key);
    return id && load(run, layer, id);
}

void layer_save(Run *run, const Layer *layer, Manifest *manifest)
{
    manifest->saved = prelude_files(run->prelude_folder, layer->id);
    stored_manifest_save(manifest, run->cache, layer->id);
    cache_put_hash(run->cache, layer->key, layer->id);
}

void layers_keep_in_cache(Run *run)
{
    vector_each (layer, &run->layers)
        if (map_has(&run->inventory.prelude_by_id, layer->id))
            vector_push(&run->inventory.manifests, layer->key);
}

static uint32_t recall_layer(Run *run, uint32_t dialect, uint32_t parent, uint64_t id)
{
    for (uint32_t i = 0; i < run->layers.count; i++)
        if (run->layers.items[i].id == id)
            return i;
    Layer layer = {
        .state = LAYER_USELESS, .parent = parent, .dialect = dialect, .id = id, .tokens = 1};
    load(run, &layer, id);
    vector_push(&run->layers, layer);
    return (uint32_t)run->layers.count - 1;
}

uint32_t layers_recall(Run *run, const Task *task, const Manifest *manifest)
{
    uint32_t top = NONE;
    vector_each (use, &manifest->layers) {
        uint32_t layer = recall_layer(run, task->dialect, top, use->prelude);
        if (run->layers.items[layer].state != LAYER_READY)
            break;
        top = layer;
    }
    return top;
}
