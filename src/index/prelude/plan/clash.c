/* Holds the text that units will read themselves against the macros that a layer leaves behind, and
 * settles each clash for the layer's next attempt. */
#include "index/prelude/plan/planner.h"

/* The header of the layer whose macro would change this reading if a unit read it afterwards. */
static uint32_t find_clash(const Builder *builder, const Reading *reading)
{
    const Planner *planner = builder->planner;
    const Trace *trace = &planner->survey.trace;
    if (reading->region != NONE && planner_has_read(planner, reading->region))
        return NONE;
    for (uint32_t i = 0; i < reading->use_count; i++) {
        const Event *use = &reading->uses[i];
        uint32_t left = trace->defined.items[use->subject];
        if (left == use->macro || !trace_use_differs(trace, use, left))
            continue;
        /* What the unit defines itself comes after the layer, and wins. */
        const Macro *macro = trace_seen_macro(trace, use->macro, USE_FULL);
        uint32_t home = map_get(&planner->survey.region_of_macro, use->macro);
        if (macro->file != NONE && (home == NONE || !planner_has_read(planner, home)))
            continue;
        if (map_has(&builder->setter, use->subject))
            return map_get(&builder->setter, use->subject);
    }
    return NONE;
}

typedef struct {
    uint32_t header, unit;
} Clash;

typedef VECTOR(Clash) Clashes;

static int compare_clashes(const void *left, const void *right)
{
    const Clash *a = left;
    const Clash *b = right;
    return COMPARE(map_pair(a->header, a->unit), map_pair(b->header, b->unit));
}

/* An unguarded header is shared only as a remedy: the layer reads it before the macro that would
 * spoil it. */
static void allow_import(Planner *planner, uint32_t reading)
{
    uint32_t region = planner->survey.readings.items[reading].region;
    if (region != NONE && planner->survey.regions.items[region].needs_import)
        map_add(&planner->importable, region);
}

static void find_clashes(Builder *builder, Clashes *clashes)
{
    Planner *planner = builder->planner;
    Map verdicts = {0};
    vector_each (group, builder->groups) {
        vector_each (unit, group) {
            vector_each (step, &planner->steps.items[*unit]) {
                uint32_t verdict = map_get(&verdicts, step->reading);
                if (verdict == NONE) {
                    verdict =
                        find_clash(builder, &planner->survey.readings.items[step->reading]) + 1;
                    map_put(&verdicts, step->reading, verdict);
                    if (verdict)
                        allow_import(planner, step->reading);
                }
                if (verdict)
                    vector_push(clashes, (Clash){verdict - 1, *unit});
            }
        }
    }
    vector_sort_unique(clashes, compare_clashes);
    map_release(&verdicts);
}

static void evict(Builder *builder, uint32_t unit, Numbers *evicted)
{
    vector_each (group, builder->groups) {
        size_t kept = 0;
        vector_each (member, group)
            if (*member != unit)
                group->items[kept++] = *member;
        if (kept < group->count) {
            vector_push(evicted, unit);
            builder->unit_count--;
        }
        group->count = kept;
    }
}

/* The text that a header spoils may fit in the layer before it. Failing that, either the header
 * stays out or the units that it clashes with do, whichever loses less. */
static void settle_clash(Builder *builder, const Clash *clashes, size_t count, Numbers *evicted)
{
    Planner *planner = builder->planner;
    if (!has_number(&builder->postponed, clashes->header)) {
        vector_push(&builder->postponed, clashes->header);
        return;
    }
    uint64_t all = 0;
    vector_each (region, &builder->taken)
        all += tokens_of(planner, *region);
    Numbers blocked = {0};
    planner_block(planner, clashes->header, &blocked);
    uint64_t lost = 0;
    vector_each (region, &blocked) {
        const Demand *demand = &planner->demands.items[*region];
        if (planner_has_read(planner, *region))
            lost += tokens_of(planner, *region) * (sharers(builder, demand) - 1);
    }
    /* If only some units read the header, they can get a layer of their own on top. */
    bool is_read_by_all = planner->demands.items[clashes->header].units >= builder->unit_count;
    if (planner->plan->at_any_cost ? builder->unit_count < count + 2
                                   : !is_read_by_all || lost <= all * MIN(count, 2)) {
        vector_push(&builder->shunned, clashes->header);
    } else {
        vector_each (region, &blocked)
            planner->demands.items[*region].is_blocked = false;
        for (size_t i = 0; i < count; i++)
            evict(builder, clashes[i].unit, evicted);
    }
    vector_release(&blocked);
}

bool settle_clashes(Builder *builder, Numbers *evicted)
{
    Clashes clashes = {0};
    find_clashes(builder, &clashes);
    for (size_t first = 0, end = 0; clashes.items && first < clashes.count; first = end) {
        while (end < clashes.count && clashes.items[end].header == clashes.items[first].header)
            end++;
        settle_clash(builder, &clashes.items[first], end - first, evicted);
    }
    bool had_any = clashes.count > 0;
    vector_release(&clashes);
    return had_any;
}
