/* What the files of the planner share. They work in this order:
 *
 *     survey.c  scans each unit once, to learn which regions it reads, and how
 *     plan.c    takes all units as one group, and repeats the next three steps for each subgroup
 *     split.c   divides a group into subgroups
 *     layer.c   makes a layer of the headers that several subgroups read alike
 *     clash.c   finds macros of that layer that would change the units' own text
 *
 * trace.h defines a region, which is mostly a guarded header, and survey.h a reading. Units,
 * regions and readings are known by their indexes. Costs and gains are counted in tokens to
 * parse.
 *
 * The planner has one trace. While it plans a group, that holds just the layers under the group,
 * so "the trace has read a region" means that the group's prelude has it already. */
#ifndef REFSCOPE_INDEX_PRELUDE_PLAN_PLANNER_H
#define REFSCOPE_INDEX_PRELUDE_PLAN_PLANNER_H

#include "index/prelude/plan/plan.h"
#include "index/prelude/plan/survey.h"

/* A group is split by a header only if that lets more than this many tokens be shared. */
enum { LEAST_GAIN = 40000 };

/* How much the current group of units wants one region. planner_count fills it in. */
typedef struct {
    uint32_t units;                 /* how many read it */
    uint32_t groups;                /* how many subgroups those fall in */
    uint32_t reading;               /* the first that was met */
    uint32_t last_unit, last_group; /* so that none is counted twice */
    bool has_other_reading;         /* or it has no guard, and one unit reads it twice */
    bool is_blocked; /* it cannot go in the layer, nor can anything that includes it */
} Demand;

typedef VECTOR(Numbers) Groups; /* of units */

typedef struct {
    Plan *plan;
    Survey survey;
    VECTOR(Steps) steps;     /* by unit */
    VECTOR(Numbers) parents; /* by region: those that include it */
    VECTOR(Demand) demands;  /* by region */
    Numbers demanded;        /* the regions of the current group, in an order to read them in */
    Map importable;          /* the unguarded headers that layers may read: see clash.c */
    Map banned;              /* hashes of index paths */
} Planner;

/* Sets `demands` and `demanded` for the regions that the groups read and the trace does not have
 * yet. It forgets the previous count, and what was blocked. */
void planner_count(Planner *planner, const Groups *groups);
/* Whether the layers in the trace have the region. */
bool planner_has_read(const Planner *planner, uint32_t region);
/* Keeps a region, and all that include it, out of the layer. Those that were not blocked before
 * are appended to `blocked`, which may be NULL. */
void planner_block(Planner *planner, uint32_t region, Numbers *blocked);

/* Divides one or more units into groups, the largest first. There may be just one group. The
 * caller releases them. */
Groups planner_split(Planner *planner, const Numbers *units);
void groups_release(Groups *groups);
/* A number that is equal for units that read the region alike, and 0 if this one does not read
 * it. */
uint64_t reading_key(const Planner *planner, uint32_t unit, uint32_t region);

/* Adds a layer on `parent` for what several of the groups share, and reads it into the trace.
 * With one group, the layer is for what several of its units share. It returns the new layer, or
 * `parent` if none is worth building. Units that would fail on the layer move from their groups
 * to `evicted`. */
uint32_t planner_add_layer(Planner *planner, Groups *groups, uint32_t parent, Numbers *evicted);

/* A layer in the making. */
typedef struct {
    Planner *planner;
    Groups *groups;
    size_t unit_count;
    TraceMark start; /* of the trace without this layer */
    PlannedLayer layer;
    Buffer text;         /* its #include lines so far */
    Map header_by_macro; /* by name: the header of this layer that last set it */
    Numbers regions;     /* all that it reads */
    Numbers postponed;   /* headers that clashed, and so are read last */
    Numbers excluded;    /* headers that clashed even then, and so are left out */
    Steps scratch;
} LayerBuilder;

static inline bool has_number(const Numbers *numbers, uint32_t number)
{
    vector_each (known, numbers)
        if (*known == number)
            return true;
    return false;
}

/* How many would parse the region if this layer did not. A subgroup counts once, as it can still
 * get a layer of its own. */
static inline uint32_t sharer_count(const LayerBuilder *builder, const Demand *demand)
{
    return builder->groups->count > 1 ? demand->groups : demand->units;
}

static inline uint64_t tokens_of(const Planner *planner, uint32_t region)
{
    const Demand *demand = &planner->demands.items[region];
    return demand->units ? planner->survey.readings.items[demand->reading].tokens : 0;
}

/* Postpones or excludes headers, or evicts units, so that the next attempt at the layer has
 * fewer clashes. It returns false if there was no clash. */
bool settle_clashes(LayerBuilder *builder, Numbers *evicted);

#endif
