/* Builds the tree of layers from the top down.
 *
 * All units start as one group. A group is split by folder, what several folders read alike becomes
 * a layer, and each folder is then planned in the same way on top of that layer. A group that
 * cannot be split gets a last layer for what its units share.
 *
 * But one *misfit*, a unit that reads a common header in a way of its own or clashes with it, would
 * keep most headers out of that layer. So the group is first split into such misfits and the rest.
 * If what they still share is worth a layer, all go on from there. Mostly it is not, since every
 * unit pays for each layer under it. Then the misfits are set aside, and planned together. */
#include "index/prelude/plan/planner.h"

#include "base/hash.h"

/* A unit is huge if it has more tokens than this left to parse. A saving is small if it is at
 * most a sixth of those. */
enum { HUGE_UNIT = 500000, SMALL_SAVING = 6 };

void plan_release(Plan *plan)
{
    vector_each (layer, &plan->layers)
        recipe_release(&layer->recipe);
    vector_release(&plan->layers);
    vector_release(&plan->units);
    vector_release(&plan->notes);
    arena_release(&plan->arena);
}

static void count_step(Planner *planner, const Step *step, uint32_t unit, uint32_t group,
                       Numbers *readings)
{
    bool needs_import = planner->survey.regions.items[step->region].needs_import;
    if (needs_import && !map_has(&planner->importable, step->region))
        return;
    Demand *demand = &planner->demands.items[step->region];
    if (!demand->units) {
        if (planner_has_read(planner, step->region))
            return;
        *demand = (Demand){.reading = step->reading, .last_unit = NONE, .last_group = NONE};
        vector_push(&planner->demanded, step->region);
    }
    uint32_t *readers = planner->readers.items;
    if (!readers[step->reading]++) {
        vector_push(readings, step->reading);
        demand->ways++;
    }
    if (readers[step->reading] > readers[demand->reading])
        demand->reading = step->reading;
    demand->is_repeated |= needs_import && demand->last_unit == unit;
    demand->units += demand->last_unit != unit;
    demand->groups += demand->last_group != group;
    demand->last_unit = unit;
    demand->last_group = group;
}

void planner_count(Planner *planner, const Groups *groups)
{
    vector_each (region, &planner->demanded)
        planner->demands.items[*region] = (Demand){0};
    planner->demanded.count = 0;
    Numbers readings = {0};
    for (uint32_t group = 0; group < groups->count; group++)
        vector_each (unit, &groups->items[group])
            vector_each (step, &planner->steps.items[*unit])
                if (step->region != NONE)
                    count_step(planner, step, *unit, group, &readings);
    vector_each (reading, &readings)
        planner->readers.items[*reading] = 0;
    vector_release(&readings);
}

void planner_block(Planner *planner, uint32_t region, Numbers *blocked)
{
    Numbers pending = {0};
    vector_push(&pending, region);
    while (pending.count) {
        uint32_t next = pending.items[--pending.count];
        Demand *demand = next < planner->demands.count ? &planner->demands.items[next] : NULL;
        if (!demand || !demand->units || demand->is_blocked)
            continue;
        demand->is_blocked = true;
        if (blocked)
            vector_push(blocked, next);
        vector_each (parent, &planner->survey.regions.items[next].parents)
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
        if (reading->region == NONE || survey_piece_of(&planner->survey, reading->region) >= pieces)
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

static void plan_on_layer(Planner *planner, const Groups *groups, uint32_t layer)
{
    vector_each (group, groups) {
        if (groups->count > 1)
            plan_group(planner, group, layer);
        else
            assign(planner, group, layer);
    }
}

/* Plans the units, unless misfits are to be set aside. Then it moves those, and gives false. */
static bool plan_or_set_aside(Planner *planner, Numbers *units, uint32_t parent, Numbers *aside)
{
    Groups folders = split_by_folder(planner, units);
    LayerBuilder draft = layer_draft(planner, &folders, parent);
    Groups misfits = split_by_misfits(&draft);
    if (misfits.count) {
        layer_abandon(&draft);
        draft = layer_draft(planner, &misfits, parent);
    }
    uint32_t layer = layer_finish(&draft);
    bool sets_aside = misfits.count && layer == parent && misfits.items[0].count;
    if (sets_aside) {
        units->count = 0;
        vector_each (group, &misfits)
            vector_each (unit, group)
                vector_push(group == misfits.items ? units : aside, *unit);
    } else {
        plan_on_layer(planner, misfits.count ? &misfits : &folders, layer);
    }
    trace_rewind(&planner->survey.trace, &draft.start);
    groups_release(&misfits);
    groups_release(&folders);
    return !sets_aside;
}

/* The trace holds `parent` and the layers under it, and does so again afterwards. */
static void plan_group(Planner *planner, const Numbers *units, uint32_t parent)
{
    Numbers rest = {0};
    Numbers aside = {0};
    vector_each (unit, units)
        vector_push(&rest, *unit);
    while (rest.count > 1 && !plan_or_set_aside(planner, &rest, parent, &aside)) {
    }
    if (rest.count < 2)
        assign(planner, &rest, parent);
    vector_sort(&aside, compare_u32);
    if (aside.count)
        plan_group(planner, &aside, parent);
    vector_release(&aside);
    vector_release(&rest);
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
    for (size_t i = 0; i < plan->banned.count; i++)
        map_add(&planner.banned, hash_string(plan->banned.items[i]));
    survey_start(&planner.survey, plan);
    Numbers units = {0};
    Numbers broken = {0};
    vector_each (planned, &plan->units) {
        Steps steps = {0};
        survey_unit(&planner.survey, planned, &steps);
        /* A parse with an error is done again without a prelude. */
        Numbers *list = preprocessor_lacks_header_anyway(planner.survey.pp) ? &broken : &units;
        vector_push(list, (uint32_t)planner.steps.count);
        vector_push(&planner.steps, steps);
    }
    vector_fill(&planner.demands, planner.survey.regions.count, (Demand){0});
    vector_fill(&planner.readers, planner.survey.readings.count, 0);
    find_affinities(&planner, &units);
    plan_group(&planner, &units, NONE);
    assign(&planner, &broken, NONE);

    vector_release(&units);
    vector_release(&broken);
    vector_each (steps, &planner.steps)
        vector_release(steps);
    vector_release(&planner.steps);
    vector_release(&planner.readers);
    vector_release(&planner.demands);
    vector_release(&planner.demanded);
    map_release(&planner.importable);
    map_release(&planner.banned);
    survey_release(&planner.survey);
}
