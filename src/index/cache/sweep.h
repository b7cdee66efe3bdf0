/* Keeps the cache within bounds. First come the facts that the current index was made of. Older
 * ones are kept for a return to another branch, in at most half of the room that is left. The rest
 * goes to the current preludes, of which those that fewest units use are dropped first. */
#ifndef REFSCOPE_INDEX_CACHE_SWEEP_H
#define REFSCOPE_INDEX_CACHE_SWEEP_H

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

/* The size of the files of a prelude's layer in `folder`; 0 if it has none. */
uint64_t sweep_prelude_bytes(const char *folder, uint64_t id);
void sweep_prelude(const char *folder, uint64_t id);
/* Removes layers whose ids are not in `needed`, until the rest fit. False if they still do not. */
bool sweep_preludes_down_to(const char *folder, const Map *needed, uint64_t most_bytes);

#endif
