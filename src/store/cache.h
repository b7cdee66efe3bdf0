/* The file of the fact cache, facts.db: compressed blobs by 64-bit keys, in two tables that are
 * called *shelves*. One has fragments (facts/fragment.h). The other has manifests, and whatever
 * small values a run keeps for the next. index/cache decides what goes in.
 *
 * The file can always be made again, so it has no migrations and is never synced. Each blob has a
 * checksum, and is tied to its key. */
#ifndef REFSCOPE_STORE_CACHE_H
#define REFSCOPE_STORE_CACHE_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/map.h"

typedef enum { SHELF_MANIFESTS, SHELF_FRAGMENTS, SHELF_COUNT } Shelf;

/* Texts that the first page of a cache has, and no other file. NULL ends them. */
extern const char *const cache_marks[];

typedef struct Cache Cache;

/* Makes the file if it is missing, and anew if it cannot be used. */
Cache *cache_open(const char *path, Error *error);
/* Writes nothing, and nobody else may meanwhile. NULL if the file is missing, or if a run that was
 * killed left it in the middle of a change. */
Cache *cache_open_to_read(const char *path);
/* What was not committed is lost. NULL is fine. */
void cache_close(Cache *cache);
/* Removes the file, and what SQLite keeps beside it. */
void cache_remove(const char *path);

/* Replaces `bytes` with the blob, decompressed. False if it is missing or damaged. Several threads
 * may call this at once, while nothing else uses the cache. */
bool cache_get(Cache *cache, Shelf shelf, uint64_t key, Buffer *bytes);
/* A manifest replaces the one before it. A fragment's key is its hash, so the first one stays. */
void cache_put(Cache *cache, Shelf shelf, uint64_t key, Slice bytes);
/* The same for a fragment that frame_pack has compressed already. */
void cache_put_packed_fragment(Cache *cache, uint64_t key, Slice frame);
/* For a manifest that is just one hash. Getting gives 0 if there is none. */
uint64_t cache_get_hash(Cache *cache, uint64_t key);
void cache_put_hash(Cache *cache, uint64_t key, uint64_t hash);

/* A blob that the index is no longer made of is *spare*: it can be read as before, but may be
 * evicted. This makes spare all whose keys are not in their shelf's map, and only those. To put a
 * blob again also takes it back into use. */
void cache_set_aside(Cache *cache, const Map *const in_use[SHELF_COUNT]);
uint64_t cache_spare_bytes(Cache *cache);
/* Removes the blobs that have been spare for longest, until the rest fit. Those that were set aside
 * together go together, so a manifest never outlasts the fragments that were in use with it. */
void cache_evict(Cache *cache, uint64_t most_spare_bytes);

/* Reports any failure since the last commit. */
bool cache_commit(Cache *cache, Error *error);
/* Whether a failure so far came from the file's content. */
bool cache_is_damaged(const Cache *cache);
/* Reads all of it. A damaged blob that is spare does not count, as no run would mend it. */
bool cache_is_sound(Cache *cache);

#endif
