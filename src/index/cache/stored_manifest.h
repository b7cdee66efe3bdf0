/* The manifests of units and preludes, as the cache keeps them. */
#ifndef REFSCOPE_INDEX_CACHE_STORED_MANIFEST_H
#define REFSCOPE_INDEX_CACHE_STORED_MANIFEST_H

#include "index/job/manifest.h"
#include "store/cache.h"

/* A manifest with the bytes that it points into. */
typedef struct {
    Buffer bytes;
    Manifest manifest;
} StoredManifest;

void stored_manifest_release(StoredManifest *stored);
/* False if it is missing or damaged. Release it either way. */
bool stored_manifest_load(StoredManifest *stored, Cache *cache, uint64_t key);
void stored_manifest_save(const Manifest *manifest, Cache *cache, uint64_t key);

#endif
