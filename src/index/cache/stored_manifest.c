#include "index/cache/stored_manifest.h"

void stored_manifest_release(StoredManifest *stored)
{
    manifest_release(&stored->manifest);
    buffer_release(&stored->bytes);
}

bool stored_manifest_load(StoredManifest *stored, Cache *cache, uint64_t key)
{
    *stored = (StoredManifest){0};
    if (!cache_get(cache, SHELF_MANIFESTS, key, &stored->bytes))
        return false;
    Reader reader = wire_reader(buffer_slice(&stored->bytes));
    manifest_decode(&stored->manifest, &reader);
    return wire_done(&reader);
}

void stored_manifest_save(const Manifest *manifest, Cache *cache, uint64_t key)
{
    Buffer plain = {0};
    manifest_encode(manifest, &plain);
    cache_put(cache, SHELF_MANIFESTS, key, buffer_slice(&plain));
    buffer_release(&plain);
}
