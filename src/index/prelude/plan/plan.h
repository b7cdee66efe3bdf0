/* The planner chooses which headers are precompiled for which units. docs/dev/preludes.md has the
 * whole design.
 *
 * Its result is a tree of layers. A layer is a list of #include lines that is compiled on top of
 * its parent. Each unit is given one layer, which with those under it makes the unit's prelude:
 *
 *     layer 0: <vector>, <string>     all units read these
 *       layer 1: <net/socket.h>       for net/tcp.cpp and net/udp.cpp
 *       layer 2: <ui/widget.h>        for ui/button.cpp and ui/menu.cpp
 *
 * The planner runs without the compiler, so it only estimates. A bad choice costs
 * time but never changes a fact, since the sharing check (../check) rejects such a parse. Equal
 * inputs give equal plans.
 *
 * To use it, fill in the inputs of a Plan with units of one dialect, call plan_make, read
 * `layers` and the results in `units`, and call plan_release. It cannot fail: a header that
 * cannot be scanned stays out of the layers. */
#ifndef REFSCOPE_INDEX_PRELUDE_PLAN_PLAN_H
#define REFSCOPE_INDEX_PRELUDE_PLAN_PLAN_H

#include "base/map.h"
#include "index/job/job.h"
#include "index/prelude/plan/recipe.h"

typedef struct {
    const char *file;
    Words macros; /* sorted, with at most one word for each name */
    Words includes, forced;
    Words shunned; /* index paths that the check has blamed, and that its prelude must not read */
    /* The plan fills these in. */
    uint32_t layer;        /* the top layer of its prelude, or NONE to parse it plainly */
    uint64_t tokens;       /* about how many are left for it to parse on that layer */
    uint64_t plain_tokens; /* and how many it would parse without a prelude */
    /* Stands for its largest header among those that some other units read, but not all; or 0.
     * Units with equal affinity are alike, so they are best kept in one shard. */
    uint32_t affinity;
} PlannedUnit;

typedef struct {
    uint32_t parent; /* an earlier layer, or NONE */
    LayerRecipe recipe;
    uint64_t tokens; /* about how many it adds to its parent */
    size_t pieces;   /* for the planner: how many its trace has once it has read this layer */
} PlannedLayer;

/* The first six fields are the inputs, and the rest start as zeroes. What the inputs point to
 * is borrowed, but plan_release frees the vector of units. */
typedef struct {
    const Tree *tree;
    const Dialect *dialect;
    Words banned;     /* index paths that no prelude may read */
    Words fixed;      /* names that may not vary: see preproc/vary.c */
    bool at_any_cost; /* share wherever two units can, even if it saves no time */
    VECTOR(PlannedUnit) units;

    Arena arena;
    VECTOR(PlannedLayer) layers;
    Strings notes; /* which headers split the units, for the profile */
} Plan;

void plan_make(Plan *plan);
void plan_release(Plan *plan);

/* For planning in a worker, whose job brings the tree and the dialect. What is decoded points into
 * `bytes`. The plan that takes it must have no units yet. */
void plan_encode_inputs(const Plan *plan, Buffer *out);
bool plan_decode_inputs(Plan *plan, Slice bytes);
void plan_encode_results(const Plan *plan, Buffer *out);
bool plan_decode_results(Plan *plan, Slice bytes);

#endif
