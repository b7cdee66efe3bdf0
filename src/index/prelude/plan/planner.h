/* What the files of the planner share. They work in this order:
 *
 *     survey.c  scans each unit once, to learn which regions it reads, and how
 *     plan.c    takes all units as one group, and repeats the next steps for each subgroup
 *     layer.c   makes a layer of the headers that several subgroups read alike
 *     flags.c   chooses what that layer is compiled with
 *     clash.c   finds macros of that layer that would change the units' own text
 *     split.c   divides a group into subgroups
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
/* A header that fewer than about one unit in fifty reads brings more risk of clashes than gain. */
enum { RAREST_SHARE = 50 };
/* A C++ header in a prelude slows each unit on it, read or not: the compiler loads its
 * specializations, and tries its overloads. For so many units that costs as much as parsing it. */
enum { BYSTANDERS_PER_PARSE = 60 };

/* How much the current group of units wants one region. planner_count fills it in. */
typedef struct {
    uint32_t units;                 /* how many read it */
    uint32_t groups;                /* how many subgroups those fall in */
    uint32_t ways;                  /* how many readings it has among them */
    uint32_t reading;               /* the usual one */
    uint32_t last_unit, last_group; /* so that none is counted twice */
    bool is_repeated;               /* it has no guard, and one unit reads it twice */
    bool is_late, was_refused;      /* see layer.c */
    bool is_blocked; /* it cannot go in the layer, nor can anything that includes it */
} Demand;

typedef VECTOR(Numbers) Groups; /* of units */

typedef struct {
    Plan *plan;
    Survey survey;
    VECTOR(Steps) steps;    /* by unit */
    Numbers readers;        /* by reading; all 0 outside planner_count */
    VECTOR(Demand) demands; /* by region */
    Numbers demanded;       /* the regions of the current group, in an order to read them in */
    Map importable;         /* the unguarded headers that layers may read: see clash.c */
    Map banned;             /* hashes of index paths */
} Planner;

/* Sets `demands` and `demanded` for the regions that the groups read and the trace does not have
 * yet. It forgets the previous count, and what was blocked. */
void planner_count(Planner *planner, const Groups *groups);

/* Whether the layers in the trace have the region. */
static inline bool planner_has_read(const Planner *planner, uint32_t region)
{
    return survey_piece_of(&planner->survey, region) != NONE;
}

static inline bool is_read_alike(const Demand *demand)
{
    return demand->ways == 1 && !demand->is_repeated;
}

/* Keeps a region, and all that include it, out of the layer. Those that were not blocked before
 * are appended to `blocked`, which may be NULL. */
void planner_block(Planner *planner, uint32_t region, Numbers *blocked);

void groups_release(Groups *groups);

/* See clash.c. */
typedef struct {
    uint32_t header, unit;
} Clash;

/* A layer in the making. */
typedef struct {
    Planner *planner;
    const Groups *groups;
    size_t unit_count;
    TraceMark start; /* of the trace without this layer */
    PlannedLayer layer;
    Map header_by_macro; /* by name: the header of this layer that last set it */
    Map header_by_file;  /* by the hash of an index path: the header of this layer that reads it */
    Numbers regions;     /* all that it reads */
    Numbers postponed;   /* headers that are read last */
    Numbers excluded;    /* headers that are left out */
    VECTOR(Clash) clashes; /* sorted */
    unsigned attempts;
    Steps scratch;
} LayerBuilder;

/* layer.c. Drafts a layer on `parent` for what several of the groups share, or with one group
 * several of its units, and reads it into the trace. The draft may have clashes. One of the next
 * two calls ends it. */
LayerBuilder layer_draft(Planner *planner, const Groups *groups, uint32_t parent);
/* Leaves out the headers that clash. It gives the new layer, or the parent if that is not worth
 * building. */
uint32_t layer_finish(LayerBuilder *builder);
void layer_abandon(LayerBuilder *builder);

/* split.c. The caller releases the groups. */
Groups split_by_folder(const Planner *planner, const Numbers *units);
/* The first group has the units that fit the draft, and may be empty. Each other has units that
 * keep much out of it, for one cause. There are no groups if no such split would gain enough. */
Groups split_by_misfits(LayerBuilder *draft);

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

/* Whether enough read a region for the layer to try it. */
bool is_wanted(const LayerBuilder *builder, uint32_t region);

static inline uint64_t tokens_of(const Planner *planner, uint32_t region)
{
    const Demand *demand = &planner->demands.items[region];
    return demand->units ? planner->survey.readings.items[demand->reading].tokens : 0;
}

/* Chooses the layer's macros and include folders, and applies them to the trace. */
void flags_apply(LayerBuilder *builder);
/* Before the layer's headers are tried: defines the stand-ins that they may need. */
void flags_define_stand_ins(LayerBuilder *builder);
/* Afterwards: undefines them, keeps those that were needed, and lists the varying names. */
void flags_end_stand_ins(LayerBuilder *builder);

/* Fills in `clashes`. With `may_reorder` it postpones the headers for which that may help, and says
 * whether there were any. */
bool find_clashes(LayerBuilder *builder, bool may_reorder);

#endif
