/* The cache remembers several *states* of a unit, such as one for each branch that was indexed.
 * A state is a manifest, kept under a hash of its content. Under the unit's own key lies only the
 * list of its states, some of which may since have been evicted. */
#ifndef REFSCOPE_INDEX_CACHE_STATES_H
#define REFSCOPE_INDEX_CACHE_STATES_H

#include "index/job/manifest.h"
#include "store/cache.h"

enum { MOST_STATES = 16 };

/* Keys for stored_manifest_load, the most recently used first. */
typedef struct {
    uint64_t items[MOST_STATES];
    size_t count;
} States;

States states_load(Cache *cache, uint64_t unit);
/* Puts a state at the head of the list, from which the last may drop. */
void states_use(Cache *cache, uint64_t unit, uint64_t state);
/* Saves a manifest as the unit's latest state, and gives its key. */
uint64_t states_add(Cache *cache, uint64_t unit, const Manifest *manifest);

#endif
