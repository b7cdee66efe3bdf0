#include "index/cache/groups.h"

#include "base/arena.h"
#include "base/hash.h"

void group_release(StateGroup *group)
{
    vector_release(&group->states);
    stored_manifest_release(&group->stored);
}

bool group_load(StateGroup *group, Cache *cache, uint64_t key)
{
    *group = (StateGroup){0};
    if (!cache_get(cache, SHELF_MANIFESTS, key, &group->stored.bytes))
        return false;
    Reader reader = wire_reader(buffer_slice(&group->stored.bytes));
    wire_hashes(&reader, &group->states);
    manifest_decode(&group->stored.manifest, &reader);
    return wire_done(&reader);
}

typedef struct {
    Manifest manifest;
    Arena arena; /* has its strings */
    Map seen_inputs, seen_probes;
} Union;

static void unite(Union *all, const Manifest *manifest)
{
    Arena *arena = &all->arena;
    all->manifest.place = manifest->place ? manifest->place : all->manifest.place;
    vector_each (input, &manifest->inputs)
        if (map_add(&all->seen_inputs,
                    hash_add_string(hash_add_number(input->hash, input->fragment), input->path)))
            vector_push(&all->manifest.inputs, (Input){arena_string(arena, input->path),
                                                       input->hash, input->fragment, slice_of("")});
    vector_each (probe, &manifest->probes)
        if (map_add(&all->seen_probes,
                    hash_add_string(hash_add_string(probe->hash, probe->path), probe->resolved)))
            vector_push(&all->manifest.probes,
                        (Probe){arena_string(arena, probe->path),
                                arena_string(arena, probe->resolved), probe->hash});
    /* Each use of a layer stays, since the inventory counts them. */
    vector_each (layer, &manifest->layers) {
        vector_push(&all->manifest.layers, *layer);
        vector_last(&all->manifest.layers).counted.data = arena_slice(arena, layer->counted);
    }
}

void group_save(Cache *cache, uint64_t key, const Hashes *states)
{
    Union all = {0};
    Buffer bytes = {0};
    wire_put_number(&bytes, states->count);
    vector_each (state, states) {
        StoredManifest stored = {0};
        const Manifest *manifest = &stored.manifest;
        bool joins = *state && stored_manifest_load(&stored, cache, *state) &&
                     !*manifest->first_error && !*manifest->posed_error && !manifest->modules;
        if (joins)
            unite(&all, manifest);
        wire_put_hash(&bytes, joins ? *state : 0);
        stored_manifest_release(&stored);
    }
    manifest_encode(&all.manifest, &bytes);
    cache_put(cache, SHELF_MANIFESTS, key, buffer_slice(&bytes));
    buffer_release(&bytes);
    manifest_release(&all.manifest);
    arena_release(&all.arena);
    map_release(&all.seen_inputs);
    map_release(&all.seen_probes);
}
