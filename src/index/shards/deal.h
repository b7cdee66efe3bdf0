/* Divides the work of a cluster run among its shards. They never talk to each other, so each works
 * out the whole division by itself, and keeps its own part.
 *
 * Units are lined up so that those with one prelude stand together, and the line is cut into
 * stretches of equal cost. To learn the preludes takes planning, which costs about a hundredth of
 * what parsing does. So that it stays a small part of each shard's work, the line is first cut into
 * *bands* of a few shards, and a shard plans only its band. */
#ifndef REFSCOPE_INDEX_SHARDS_DEAL_H
#define REFSCOPE_INDEX_SHARDS_DEAL_H

#include "base/memory.h"

/* One shard of several. A run that indexes everything is number 0 of 1. */
typedef struct {
    unsigned number, count;
} ShardPlace;

/* Whether a thing that has this hash, such as a text file, falls to the shard. */
static inline bool deal_by_hash(ShardPlace shard, uint64_t hash)
{
    return hash % shard.count == shard.number;
}

typedef struct {
    uint64_t order, cost;
    uint32_t unit; /* the caller's number for it, which breaks ties of `order` */
} DealtUnit;
typedef VECTOR(DealtUnit) DealtUnits;

/* Of all units, keeps those of the shard's band. They are left in the order of their numbers. */
void deal_band(ShardPlace shard, DealtUnits *line);
/* The same for the shard's own, among the units of its band. */
void deal_within_band(ShardPlace shard, DealtUnits *line);

#endif
