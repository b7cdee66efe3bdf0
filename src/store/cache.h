/* The fact cache's file: compressed blobs by 64-bit keys, on two shelves. It is disposable, so it
 * has no migrations and is never synced; its blobs carry checksums of their own. */
#ifndef REFSCOPE_STORE_CACHE_H
#define REFSCOPE_STORE_CACHE_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/map.h"

typedef enum { SHELF_MANIFESTS, SHELF_FRAGMENTS, SHELF_COUNT } Shelf;

typedef struct Cache Cache;

/* Makes the file if it is missing, and anew if it cannot be used. */
Cache *cache_open(const char *path, Error *error);
/* What was not committed is lost. NULL is fine. */
void cache_close(Cache *cache);

/* Replaces `bytes` with the blob, decompressed. False if it is missing or damaged. Several threads
 * may call this at once, while nothing else uses the cache. */
bool cache_get(Cache *cache, Shelf shelf, uint64_t key, Buffer *bytes);
/* A manifest replaces the one before it. A fragment's key is its hash, so the first one stays. */
void cache_put(Cache *cache, Shelf shelf, uint64_t key, Slice bytes);
/* The same for what wire_compress has compressed already. */
void cache_put_frame(Cache *cache, Shelf shelf, uint64_t key, Slice frame);
/* Removes every blob whose key is not in `kept`. */
void cache_sweep(Cache *cache, Shelf shelf, const Map *kept);

/* Reports any failure since the last commit. */
bool cache_commit(Cache *cache, Error *error);
/* Whether a failure so far came from the file's content. */
bool cache_is_damaged(const Cache *cache);

#endif
