/* Keeps small blobs in the cache many to a row, since finding a row costs far more than reading
 * one: Linux has 66,000 results by name, of some 80 bytes each.
 *
 * A bundle keeps only the blobs that the run has used. Any other might name fragments that the
 * cache is about to evict. */
#ifndef REFSCOPE_FRONT_HOST_BUNDLES_H
#define REFSCOPE_FRONT_HOST_BUNDLES_H

#include "base/arena.h"
#include "base/memory.h"
#include "store/cache.h"

typedef struct {
    uint64_t key;
    Slice bytes;
    bool is_used;
} BundledBlob;

typedef struct {
    uint64_t key;
    VECTOR(BundledBlob) blobs;
    Map blob_by_key;
    bool has_news;
} Bundle;

/* Set `cache`, and zero the rest. */
typedef struct {
    Cache *cache;
    Arena arena;
    VECTOR(Bundle) loaded;
    Map bundle_by_key;
} Bundles;

/* NULL if there is none. The caller sets `is_used`. The pointer lasts until the next call. */
BundledBlob *bundles_find(Bundles *bundles, uint64_t bundle_key, uint64_t key);
/* Adds or replaces a blob, with a copy of the bytes. It counts as used. */
void bundles_put(Bundles *bundles, uint64_t bundle_key, uint64_t key, Slice bytes);
/* Writes the bundles that have changed, appends the keys that the cache must keep, and frees all.
 */
void bundles_finish(Bundles *bundles, Hashes *keys);

#endif
