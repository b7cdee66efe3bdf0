#include "index/cache/states.h"

#include "base/hash.h"

States states_load(Cache *cache, uint64_t unit)
{
    States states = {0};
    Buffer bytes = {0};
    cache_get(cache, SHELF_MANIFESTS, unit, &bytes);
    Reader reader = wire_reader(buffer_slice(&bytes));
    while (states.count < MIN(bytes.length / sizeof *states.items, MOST_STATES))
        states.items[states.count++] = wire_hash(&reader);
    buffer_release(&bytes);
    return states;
}

void states_use(Cache *cache, uint64_t unit, uint64_t state)
{
    States old = states_load(cache, unit);
    Buffer bytes = {0};
    wire_put_hash(&bytes, state);
    for (size_t i = 0, count = 1; i < old.count && count < MOST_STATES; i++)
        if (old.items[i] != state) {
            wire_put_hash(&bytes, old.items[i]);
            count++;
        }
    cache_put(cache, SHELF_MANIFESTS, unit, buffer_slice(&bytes));
    buffer_release(&bytes);
}

uint64_t states_add(Cache *cache, uint64_t unit, const Manifest *manifest)
{
    Buffer bytes = {0};
    manifest_encode(manifest, &bytes);
    uint64_t state = hash_add_slice(unit, buffer_slice(&bytes));
    cache_put(cache, SHELF_MANIFESTS, state, buffer_slice(&bytes));
    buffer_release(&bytes);
    states_use(cache, unit, state);
    return state;
}
