/* What the files of the planner share: plan.c walks the tree of groups, split.c divides a group,
 * layer.c finds the headers that one can share, and clash.c those that would harm some of its
 * units. */
#ifndef REFSCOPE_INDEX_PRELUDE_PLAN_PLANNER_H
#define REFSCOPE_INDEX_PRELUDE_PLAN_PLANNER_H

#include "index/prelude/plan/plan.h"
#include "index/prelude/plan/survey.h"

/* A split must free at least so many tokens for sharing. */
enum { LEAST_GAIN = 40000 };

/* What a group of units does with one region. */
typedef struct {
    uint32_t units;   /* that read it */
    uint32_t groups;  /* the subgroups that they fall in */
    uint32_t reading; /* the first that was met */
    uint32_t last_unit, last_group;
    bool is_contested; /* it has another reading too */
    bool is_blocked;   /* it cannot go in the layer, nor can anything that includes it */
} Demand;

typedef VECTOR(Numbers) Groups; /* of units */

typedef struct {
    Plan *plan;
    Survey survey;
    VECTOR(Steps) steps;     /* by unit */
    VECTOR(Numbers) parents; /* by region: those that include it */
    VECTOR(Demand) demands;  /* by region */
    Numbers demanded;        /* the regions of the current group, in an order to read them in */
    Map importable;          /* regions that need #import, and that a layer has spoiled */
    Map banned;              /* hashes of index paths */
} Planner;

/* Counts what the groups read and the trace does not have yet. */
void planner_count(Planner *planner, const Groups *groups);
bool planner_has_read(const Planner *planner, uint32_t region);
/* Blocks a region and all that include it, and appends those that were not blocked before. */
void planner_block(Planner *planner, uint32_t region, Numbers *blocked);

/* Of at least one unit. The caller releases the groups, of which there may be just one. */
Groups planner_split(Planner *planner, const Numbers *units);
void groups_release(Groups *groups);
/* How a unit reads a region; 0 if it does not. */
uint64_t reading_key(const Planner *planner, uint32_t unit, uint32_t region);

/* Adds a layer on `parent` for what several of the groups share, and reads it into the trace. With
 * one group it is for what several of its units share. Gives the layer, or `parent` if none would
 * pay. Units that would fail on it move from their groups to `evicted`. */
uint32_t planner_add_layer(Planner *planner, Groups *groups, uint32_t parent, Numbers *evicted);

/* A layer in the making. */
typedef struct {
    Planner *planner;
    Groups *groups;
    size_t unit_count;
    TraceMark start;
    PlannedLayer layer;
    Buffer text;
    Map setter;                 /* by name: the header of this layer that last set it */
    Numbers taken;              /* regions */
    Numbers postponed, shunned; /* headers that clashed: once, and again when read last */
    Steps scratch;
} Builder;

static inline bool has_number(const Numbers *numbers, uint32_t number)
{
    vector_each (known, numbers)
        if (*known == number)
            return true;
    return false;
}

static inline uint32_t sharers(const Builder *builder, const Demand *demand)
{
    return builder->groups->count > 1 ? demand->groups : demand->units;
}

static inline uint64_t tokens_of(const Planner *planner, uint32_t region)
{
    const Demand *demand = &planner->demands.items[region];
    return demand->units ? planner->survey.readings.items[demand->reading].tokens : 0;
}

/* False if there was none. */
bool settle_clashes(Builder *builder, Numbers *evicted);

#endif
