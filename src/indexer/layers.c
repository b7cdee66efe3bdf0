#include "indexer/run.h"

#include "base/clock.h"
#include "base/hash.h"
#include "prelude/plan.h"

void layers_release(Run *run)
{
    vector_each (layer, &run->layers) {
        vector_release(&layer->macros);
        vector_release(&layer->includes);
        map_release(&layer->files);
    }
    vector_release(&run->layers);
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

static bool load(Run *run, Layer *layer, uint64_t id)
{
    StoredManifest stored;
    Arena arena = {0};
    const Manifest *manifest = &stored.manifest;
    bool is_usable =
        stored_manifest_load(&stored, run->cache, id) &&
        file_is_regular(prelude_path(&arena, run->prelude_folder, manifest->id, "pch")) &&
        file_is_regular(prelude_path(&arena, run->prelude_folder, manifest->id, "record")) &&
        disk_agrees_to_the_second(&run->disk, manifest);
    if (is_usable)
        layer_accept(layer, manifest);
    arena_release(&arena);
    stored_manifest_release(&stored);
    return is_usable;
}

bool layer_find(Run *run, Layer *layer)
{
    uint64_t key = hash_add_string(run->dialects.items[layer->dialect].key, layer->text);
    key = hash_add_number(key, layer->parent == NONE ? 0 : run->layers.items[layer->parent].id);
    key = hash_add_strings(key, layer->macros.items, layer->macros.count);
    layer->key = hash_add_strings(key, layer->includes.items, layer->includes.count);
    Buffer pointer = {0};
    cache_get(run->cache, SHELF_MANIFESTS, layer->key, &pointer);
    Reader reader = wire_reader(buffer_slice(&pointer));
    bool is_known = wire_hash(&reader) == layer->key;
    uint64_t id = wire_hash(&reader);
    is_known = is_known && wire_done(&reader);
    buffer_release(&pointer);
    return is_known && load(run, layer, id);
}

/* Its manifest is under its id. Under its key are only that key, as in a manifest, and the id. */
void layer_remember(Run *run, const Layer *layer)
{
    Buffer pointer = {0};
    wire_put_hash(&pointer, layer->key);
    wire_put_hash(&pointer, layer->id);
    cache_put(run->cache, SHELF_MANIFESTS, layer->key, buffer_slice(&pointer));
    buffer_release(&pointer);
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

static void copy_strings(Strings *to, const Strings *from)
{
    vector_each (string, from)
        vector_push(to, *string);
}

static void adopt(Run *run, const Plan *plan, uint32_t dialect, const Numbers *tasks)
{
    uint32_t first = (uint32_t)run->layers.count;
    vector_each (planned, &plan->layers) {
        Layer layer = {.parent = planned->parent == NONE ? NONE : first + planned->parent,
                       .dialect = dialect,
                       .text = arena_string(&run->arena, planned->text),
                       .tokens = planned->tokens};
        copy_strings(&layer.macros, &planned->macros);
        copy_strings(&layer.includes, &planned->includes);
        vector_push(&run->layers, layer);
    }
    for (size_t i = 0; i < tasks->count; i++) {
        Task *task = &run->tasks.items[tasks->items[i]];
        const PlannedUnit *planned = &plan->units.items[i];
        if (planned->layer != NONE)
            task->layer = first + planned->layer;
        task->tokens = planned->tokens;
        task->affinity = planned->affinity;
        task->plain_tokens = planned->plain_tokens;
    }
    vector_each (note, &plan->notes)
        vector_push(&run->profile.notes, arena_string(&run->arena, *note));
}

static void plan_dialect(Run *run, uint32_t dialect)
{
    Plan plan = {.tree = &run->compdb.tree,
                 .dialect = &run->dialects.items[dialect].probed.reply.dialect,
                 .banned = &run->banned,
                 .at_any_cost = run->options->share == SHARE_ALWAYS};
    Numbers tasks = {0};
    for (uint32_t i = 0; i < run->tasks.count; i++) {
        Task *task = &run->tasks.items[i];
        if (task->state != TASK_UNPLANNED || task->dialect != dialect)
            continue;
        task->state = TASK_WAITING;
        task->layer = task->fallback;
        vector_push(&tasks, i);
        vector_push(&plan.units, (PlannedUnit){.unit = task->unit, .macros = &task->macros});
    }
    if (tasks.count > 1 && run->options->share != SHARE_NEVER) {
        plan_make(&plan);
        adopt(run, &plan, dialect, &tasks);
    }
    plan_release(&plan);
    vector_release(&tasks);
}

void layers_plan(Run *run)
{
    double start = clock_cpu();
    vector_each (task, &run->tasks)
        if (task->state == TASK_UNPLANNED)
            plan_dialect(run, task->dialect);
    run->profile.planning += clock_cpu() - start;
}
