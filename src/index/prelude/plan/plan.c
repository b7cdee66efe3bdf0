/* Builds the tree of layers from the top down.
 *
 * All units start as one group. A group is split into subgroups, what several of those read
 * alike becomes a layer, and each subgroup is then planned in the same way on top of that layer.
 * A group that cannot be split gets a last layer for what its units share.
 *
 * Two kinds of unit take a detour. Those that clash with a layer are planned again beside it, on
 * its parent. Those that read a large header which the layer had to leave out get one more layer
 * on top. */
#include "index/prelude/plan/planner.h"

#include "base/hash.h"

/* A unit is huge if it has more tokens than this left to parse. A saving is small if it is at
 * most a sixth of those. */
enum { HUGE_UNIT = 500000, SMALL_SAVING = 6 };

void plan_release(Plan *plan)
{
    vector_each (layer, &plan->layers) {
        vector_release(&layer->macros);
        vector_release(&layer->includes);
    }
    vector_release(&plan->layers);
    vector_release(&plan->units);
    vector_release(&plan->notes);
    arena_release(&plan->arena);
}

/* NONE if the trace has not read the region. */
static uint32_t piece_of(const Planner *planner, uint32_t region)
{
    const Region *known = &planner->survey.regions.items[region];
    return trace_reading(&planner->survey.trace, trace_region_key(known->file, known->offset));
}

bool planner_has_read(const Planner *planner, uint32_t region)
{
    return piece_of(planner, region) != NONE;
}

static void count_unit(Planner *planner, uint32_t unit, uint32_t group)
{
    vector_each (step, &planner->steps.items[unit]) {
        uint32_t region = planner->survey.readings.items[step->reading].region;
        if (region == NONE)
            continue;
        bool needs_import = planner->survey.regions.items[region].needs_import;
        if (needs_import && !map_has(&planner->importable, region))
            continue;
        Demand *demand = &planner->demands.items[region];
        if (!demand->units) {
            if (planner_has_read(planner, region))
                continue;
            *demand = (Demand){.reading = step->reading, .last_unit = NONE, .last_group = NONE};
            vector_push(&planner->demanded, region);
        }
        demand->has_other_reading |= needs_import && demand->last_unit == unit;
        demand->units += demand->last_unit != unit;
        demand->groups += demand->last_group != group;
        demand->has_other_reading |= demand->reading != step->reading;
        demand->last_unit = unit;
        demand->last_group = group;
    }
}

void planner_count(Planner *planner, const Groups *groups)
{
    vector_each (region, &planner->demanded)
        planner->demands.items[*region] = (Demand){0};
    planner->demanded.count = 0;
    for (uint32_t group = 0; group < groups->count; group++)
        vector_each (unit, &groups->items[group])
            count_unit(planner, *unit, group);
}

void planner_block(Planner *planner, uint32_t region, Numbers *blocked)
{
    Numbers pending = {0};
    vector_push(&pending, region);
    while (pending.count) {
        uint32_t next = pending.items[--pending.count];
        Demand *demand = &planner->demands.items[next];
        if (!demand->units || demand->is_blocked)
            continue;
        demand->is_blocked = true;
        if (blocked)
            vector_push(blocked, next);
        vector_each (parent, &planner->parents.items[next])
            vector_push(&pending, *parent);
    }
    vector_release(&pending);
}

/* What a unit must parse itself on `layer`, which the trace holds. */
static uint64_t own_tokens(const Planner *planner, uint32_t unit, uint32_t layer)
{
    size_t pieces = layer == NONE ? 0 : planner->plan->layers.items[layer].pieces;
    uint64_t tokens = 0;
    vector_each (step, &planner->steps.items[unit]) {
        const Reading *reading = &planner->survey.readings.items[step->reading];
        if (reading->region == NONE || piece_of(planner, reading->region) >= pieces)
            tokens += reading->tokens;
    }
    return tokens;
}

/* Gives units their top layer. Declarations that a unit does not include slow each of its
 * lookups, and may get its parse rejected. So a huge unit goes down past the layers that save it
 * little. */
static void assign(Planner *planner, const Numbers *units, uint32_t layer)
{
    vector_each (unit, units) {
        PlannedUnit *planned = &planner->plan->units.items[*unit];
        planned->plain_tokens = own_tokens(planner, *unit, NONE);
        planned->tokens = own_tokens(planner, *unit, layer);
        planned->layer = layer;
        while (planned->layer != NONE && planned->tokens > HUGE_UNIT &&
               !planner->plan->at_any_cost) {
            uint32_t lower = planner->plan->layers.items[planned->layer].parent;
            uint64_t tokens = own_tokens(planner, *unit, lower);
            if (tokens - planned->tokens > planned->tokens / SMALL_SAVING)
                break;
            planned->layer = lower;
            planned->tokens = tokens;
        }
    }
}

static void plan_group(Planner *planner, const Numbers *units, uint32_t parent);

/* Among the regions that only some of the units read and that no layer has, the one that would
 * save most if it were shared. NONE if none would save enough. */
static uint32_t find_leftover(Planner *planner, const Numbers *units)
{
    Numbers whole = *units;
    planner_count(planner, &(Groups){&whole, 1, 1});
    uint32_t leftover = NONE;
    uint64_t most = LEAST_GAIN;
    vector_each (region, &planner->demanded) {
        const Demand *demand = &planner->demands.items[*region];
        uint64_t tokens = tokens_of(planner, *region) * (demand->units - 1);
        if (tokens > most && demand->units < units->count && !demand->has_other_reading) {
            most = tokens;
            leftover = *region;
        }
    }
    return leftover;
}

/* A layer leaves out a header that would harm the units that do not read it. Those that do read
 * it may still gain from a layer of their own. */
static void plan_leftovers(Planner *planner, Numbers *units, uint32_t layer)
{
    for (uint32_t region; (region = find_leftover(planner, units)) != NONE;) {
        Numbers readers = {0};
        size_t kept = 0;
        vector_each (unit, units) {
            if (reading_key(planner, *unit, region))
                vector_push(&readers, *unit);
            else
                units->items[kept++] = *unit;
        }
        units->count = kept;
        plan_group(planner, &readers, layer);
        vector_release(&readers);
    }
    assign(planner, units, layer);
}

/* The trace holds `parent` and the layers under it, and does so again afterwards. */
static void plan_group(Planner *planner, const Numbers *units, uint32_t parent)
{
    if (units->count < 2) {
        assign(planner, units, parent);
        return;
    }
    Groups groups = planner_split(planner, units);
    TraceMark mark = trace_mark(&planner->survey.trace);
    Numbers evicted = {0};
    uint32_t layer = planner_add_layer(planner, &groups, parent, &evicted);
    vector_each (group, &groups) {
        if (groups.count > 1)
            plan_group(planner, group, layer);
        else
            plan_leftovers(planner, group, layer);
    }
    trace_rewind(&planner->survey.trace, &mark);
    if (evicted.count < units->count)
        plan_group(planner, &evicted, parent);
    else
        assign(planner, &evicted, parent);
    vector_release(&evicted);
    groups_release(&groups);
}

static void find_parents(Planner *planner)
{
    while (planner->parents.count < planner->survey.regions.count) {
        vector_push(&planner->parents, (Numbers){0});
        vector_push(&planner->demands, (Demand){0});
    }
    vector_each (reading, &planner->survey.readings)
        for (uint32_t i = 0; reading->region != NONE && i < reading->child_count; i++)
            vector_push(&planner->parents.items[reading->children[i]], reading->region);
    vector_each (parents, &planner->parents)
        vector_sort_unique(parents, compare_u32);
}

/* Sets the `affinity` of each unit. */
static void find_affinities(Planner *planner, Numbers *units)
{
    planner_count(planner, &(Groups){units, 1, 1});
    vector_each (unit, units) {
        uint32_t most = 0;
        vector_each (step, &planner->steps.items[*unit]) {
            const Reading *reading = &planner->survey.readings.items[step->reading];
            uint32_t readers =
                reading->region == NONE ? 0 : planner->demands.items[reading->region].units;
            if (readers > 1 && readers < units->count && reading->tokens > most) {
                most = reading->tokens;
                planner->plan->units.items[*unit].affinity = reading->region + 1;
            }
        }
    }
}

void plan_make(Plan *plan)
{
    Planner planner = {.plan = plan};
    vector_each (path, plan->banned)
        map_add(&planner.banned, hash_string(*path));
    survey_start(&planner.survey, plan->tree, plan->dialect);
    Numbers units = {0};
    vector_each (planned, &plan->units) {
        Steps steps = {0};
        survey_unit(&planner.survey, planned->unit, planned->macros, &steps);
        vector_push(&units, (uint32_t)planner.steps.count);
        vector_push(&planner.steps, steps);
    }
    find_parents(&planner);
    find_affinities(&planner, &units);
    plan_group(&planner, &units, NONE);

    vector_release(&units);
    vector_each (steps, &planner.steps)
        vector_release(steps);
    vector_each (parents, &planner.parents)
        vector_release(parents);
    vector_release(&planner.steps);
    vector_release(&planner.parents);
    vector_release(&planner.demands);
    vector_release(&planner.demanded);
    map_release(&planner.importable);
    map_release(&planner.banned);
    survey_release(&planner.survey);
}
