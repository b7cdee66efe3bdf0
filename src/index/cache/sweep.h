/* Keeps the cache within bounds. First come the facts that the current index was made of. Older
 * ones are kept for a return to another branch, in at most half of the room that is left. The rest
 * goes to the current preludes, of which those that fewest units use are dropped first. */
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
