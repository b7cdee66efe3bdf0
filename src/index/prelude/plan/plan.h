/* Chooses a tree of preludes for units of one dialect. The choice is approximate: whatever it gets
 * wrong, the sharing check catches. */
#ifndef REFSCOPE_INDEX_PRELUDE_PLAN_PLAN_H
#define REFSCOPE_INDEX_PRELUDE_PLAN_PLAN_H

#include "base/map.h"
#include "index/job/job.h"

typedef struct {
    const Unit *unit;
    const Strings *macros; /* sorted, with at most one word for each name */
    /* The plan fills these in. */
    uint32_t layer;  /* the top one to parse it on, or NONE */
    uint64_t tokens; /* about how many it has to parse itself */
    uint64_t plain_tokens;
    uint32_t affinity; /* equal for units whose largest header, of those that not all read, is the
                          same */
} PlannedUnit;

typedef struct {
    uint32_t parent; /* an earlier layer, or NONE */
    Strings macros, includes;
    const char *text; /* #include lines */
    uint64_t tokens;
    size_t pieces; /* in the planner's trace, once it has read this layer */
} PlannedLayer;

/* Set the first five, and zero the rest. */
typedef struct {
    const Tree *tree;
    const Dialect *dialect;
    const Strings *banned; /* index paths that no prelude may read */
    bool at_any_cost;      /* share wherever two units can */
    VECTOR(PlannedUnit) units;

    Arena arena;
    VECTOR(PlannedLayer) layers;
    Strings notes; /* which headers split the units, for the profile */
} Plan;

void plan_make(Plan *plan);
void plan_release(Plan *plan);

#endif
