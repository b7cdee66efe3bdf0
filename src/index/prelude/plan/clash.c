/* Finds and settles clashes. A header of a layer *clashes* with a unit if it leaves a macro
 * behind that changes text which the unit parses itself:
 *
 *     colors.h, in the layer:             #define RED 1
 *     a unit that does not include it:    enum { RED, GREEN };
 *
 * The sharing check would reject that parse, so it is cheaper to avoid it. The first remedy is
 * to read the header last, which helps if the text that it changes is a header that can go into
 * the layer before it. If it still clashes, either the header or the units must leave the layer. */
#include "index/prelude/plan/planner.h"

/* The header of the layer whose macro would change this reading if a unit read it afterwards, or
 * NONE. */
static uint32_t find_clash(const LayerBuilder *builder, const Reading *reading)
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
        if (map_has(&builder->header_by_macro, use->subject))
            return map_get(&builder->header_by_macro, use->subject);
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

/* An unguarded header is shared only as a remedy for a clash. The layer reads it before the
 * macro that would change it, and does so with #import, so that the compiler skips the unit's
 * own #include. */
static void allow_import(Planner *planner, uint32_t reading)
{
    uint32_t region = planner->survey.readings.items[reading].region;
    if (region != NONE && planner->survey.regions.items[region].needs_import)
        map_add(&planner->importable, region);
}

static void find_clashes(LayerBuilder *builder, Clashes *clashes)
{
    Planner *planner = builder->planner;
    Map clash_by_reading = {0}; /* the header plus one, or 0 for no clash */
    vector_each (group, builder->groups) {
        vector_each (unit, group) {
            vector_each (step, &planner->steps.items[*unit]) {
                uint32_t clash = map_get(&clash_by_reading, step->reading);
                if (clash == NONE) {
                    clash = find_clash(builder, &planner->survey.readings.items[step->reading]) + 1;
                    map_put(&clash_by_reading, step->reading, clash);
                    if (clash)
                        allow_import(planner, step->reading);
                }
                if (clash)
                    vector_push(clashes, (Clash){clash - 1, *unit});
            }
        }
    }
    vector_sort_unique(clashes, compare_clashes);
    map_release(&clash_by_reading);
}

static void evict(LayerBuilder *builder, uint32_t unit, Numbers *evicted)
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

/* Settles the clashes of one header with `count` units. The first time, the header is postponed.
 * The second time, it is excluded or the units are evicted, whichever loses fewer tokens. */
static void settle_clash(LayerBuilder *builder, const Clash *clashes, size_t count,
                         Numbers *evicted)
{
    Planner *planner = builder->planner;
    if (!has_number(&builder->postponed, clashes->header)) {
        vector_push(&builder->postponed, clashes->header);
        return;
    }
    uint64_t all = 0;
    vector_each (region, &builder->regions)
        all += tokens_of(planner, *region);
    Numbers blocked = {0};
    planner_block(planner, clashes->header, &blocked);
    uint64_t lost = 0;
    vector_each (region, &blocked) {
        const Demand *demand = &planner->demands.items[*region];
        if (planner_has_read(planner, *region))
            lost += tokens_of(planner, *region) * (sharer_count(builder, demand) - 1);
    }
    /* If only some units read the header, they can get a layer of their own on top. */
    bool is_read_by_all = planner->demands.items[clashes->header].units >= builder->unit_count;
    if (planner->plan->at_any_cost ? builder->unit_count < count + 2
                                   : !is_read_by_all || lost <= all * MIN(count, 2)) {
        vector_push(&builder->excluded, clashes->header);
    } else {
        vector_each (region, &blocked)
            planner->demands.items[*region].is_blocked = false;
        for (size_t i = 0; i < count; i++)
            evict(builder, clashes[i].unit, evicted);
    }
    vector_release(&blocked);
}

bool settle_clashes(LayerBuilder *builder, Numbers *evicted)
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
