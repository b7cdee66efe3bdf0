/* Finds the items of a vector by a key that several of them may share. The vector stays the
 * caller's: call chains_add once for each of its items, in order, and then chains_each gives the
 * indexes that have a key. */
#ifndef REFSCOPE_BASE_CHAINS_H
#define REFSCOPE_BASE_CHAINS_H

#include "base/map.h"
#include "base/memory.h"

#include <assert.h>

/* All zeroes is empty. */
typedef struct {
    Map first;    /* from a key to the latest index that has it */
    Numbers next; /* for each index, the one before it with the same key, or NONE */
} Chains;

/* Adds the next index, counting from 0. */
static inline void chains_add(Chains *chains, uint64_t key)
{
    vector_push(&chains->next, map_get(&chains->first, key));
    map_put(&chains->first, key, (uint32_t)chains->next.count - 1);
}

static inline void chains_release(Chains *chains)
{
    map_release(&chains->first);
    vector_release(&chains->next);
}

static inline uint32_t chains_next(const Chains *chains, uint32_t index)
{
    assert(index < chains->next.count && chains->next.items);
    return chains->next.items[index];
}

/* Runs the next statement for each index that has the key, the latest first. */
#define chains_each(index, chains, key)                                                            \
    for (uint32_t index = map_get(&(chains)->first, key); (index) != NONE;                         \
         (index) = chains_next(chains, index))

#endif
