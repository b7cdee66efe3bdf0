/* Keeps the cache within bounds. It holds what the current index was made of, and nothing older.
 * Preludes are most of its bytes, and only save time, so past the size limit those that fewest
 * units use go first. */
#ifndef REFSCOPE_CACHE_SWEEP_H
#define REFSCOPE_CACHE_SWEEP_H

#include "index/cache/inventory.h"

typedef struct {
    const Inventory *inventory; /* has the cache, and says what it must keep */
    const char *cache_path, *prelude_folder;
    uint64_t most_bytes;
    bool index_changed; /* if not, no facts can have become useless */
    Arena *arena;       /* gets paths, and the notes */
    Strings *notes;     /* gets sentences for the user */
} Sweep;

/* Commits the cache, and may remove its file. A failure is only a note, as the index is written. */
void sweep_cache(const Sweep *sweep);

#endif
