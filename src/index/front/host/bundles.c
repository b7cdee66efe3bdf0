#include "index/front/host/bundles.h"

#include "base/wire.h"

static void set_blob(Bundle *bundle, BundledBlob blob)
{
    uint32_t at = map_intern(&bundle->blob_by_key, blob.key, (uint32_t)bundle->blobs.count);
    if (at == bundle->blobs.count)
        vector_push(&bundle->blobs, blob);
    else
        bundle->blobs.items[at] = blob;
}

static void load(Bundles *bundles, Bundle *bundle)
{
    Buffer bytes = {0};
    cache_get(bundles->cache, SHELF_MANIFESTS, bundle->key, &bytes);
    Reader reader =
        wire_reader((Slice){arena_slice(&bundles->arena, buffer_slice(&bytes)), bytes.length});
    while (reader.at < reader.end) {
        BundledBlob blob = {.key = wire_hash(&reader)};
        blob.bytes = wire_slice(&reader);
        if (!reader.damaged)
            set_blob(bundle, blob);
    }
    buffer_release(&bytes);
}

static Bundle *bundle_of(Bundles *bundles, uint64_t key)
{
    uint32_t at = map_intern(&bundles->bundle_by_key, key, (uint32_t)bundles->loaded.count);
    if (at == bundles->loaded.count) {
        vector_push(&bundles->loaded, (Bundle){.key = key});
        load(bundles, &vector_last(&bundles->loaded));
    }
    return &bundles->loaded.items[at];
}

BundledBlob *bundles_find(Bundles *bundles, uint64_t bundle_key, uint64_t key)
{
    Bundle *bundle = bundle_of(bundles, bundle_key);
    uint32_t at = map_get(&bundle->blob_by_key, key);
    return at == NONE ? NULL : &bundle->blobs.items[at];
}

void bundles_put(Bundles *bundles, uint64_t bundle_key, uint64_t key, Slice bytes)
{
    Bundle *bundle = bundle_of(bundles, bundle_key);
    bytes.data = arena_slice(&bundles->arena, bytes);
    set_blob(bundle, (BundledBlob){key, bytes, true});
    bundle->has_news = true;
}

static void save(Cache *cache, const Bundle *bundle)
{
    Buffer bytes = {0};
    vector_each (blob, &bundle->blobs) {
        wire_put_hash(&bytes, blob->key);
        wire_put_slice(&bytes, blob->bytes);
    }
    cache_put(cache, SHELF_MANIFESTS, bundle->key, buffer_slice(&bytes));
    buffer_release(&bytes);
}

/* A bundle of which nothing was used is left as it is, and will be evicted with its fragments. */
void bundles_finish(Bundles *bundles, Hashes *keys)
{
    vector_each (bundle, &bundles->loaded) {
        size_t before = bundle->blobs.count;
        vector_keep_if(blob, &bundle->blobs, blob->is_used);
        if (bundle->blobs.count) {
            vector_push(keys, bundle->key);
            if (bundle->has_news || bundle->blobs.count != before)
                save(bundles->cache, bundle);
        }
        vector_release(&bundle->blobs);
        map_release(&bundle->blob_by_key);
    }
    vector_release(&bundles->loaded);
    map_release(&bundles->bundle_by_key);
    arena_release(&bundles->arena);
    *bundles = (Bundles){.cache = bundles->cache};
}
