/* Finds clashes. A header of a layer *clashes* with a unit if it leaves a macro behind that changes
 * text which the unit parses itself:
 *
 *     colors.h, in the layer:             #define RED 1
 *     a unit that does not include it:    enum { RED, GREEN };
 *
 * The sharing check would reject that parse, so it is cheaper to avoid it. If the text is a header
 * that could be shared too, it helps to read colors.h later. Otherwise either colors.h or the unit
 * must stay off the layer. So it is with a header for which the check has rejected the unit. */
#include "index/prelude/plan/planner.h"

typedef struct {
    LayerBuilder *builder;
    Numbers headers; /* for each reading that was looked at: those that it clashes with, and NONE */
    Map headers_by_reading;
    bool may_reorder, has_reordered;
} ClashSearch;

/* The header of the layer whose macro would change a use in a unit's own text, or NONE. */
static uint32_t clash_of_use(const LayerBuilder *builder, const Event *use)
{
    const Planner *planner = builder->planner;
    const Trace *trace = &planner->survey.trace;
    uint32_t left = trace->defined.items[use->subject];
    if (left == use->macro || !trace_use_differs(trace, use, left))
        return NONE;
    /* What the unit defines itself comes after the layer, and wins. */
    const Macro *macro = trace_seen_macro(trace, use->macro, USE_FULL);
    uint32_t home = survey_region_of(&planner->survey, use->macro);
    if (macro->file != NONE && (home == NONE || !planner_has_read(planner, home)))
        return NONE;
    return map_get(&builder->header_by_macro, use->subject);
}

/* An unguarded header is shared only for this. The layer reads it with #import, so that the
 * compiler skips the unit's own #include. */
static void try_reordering(ClashSearch *search, uint32_t region, uint32_t header)
{
    LayerBuilder *builder = search->builder;
    Planner *planner = builder->planner;
    if (!search->may_reorder || region == NONE || region == header)
        return;
    bool is_new =
        planner->survey.regions.items[region].needs_import && map_add(&planner->importable, region);
    const Demand *demand = &planner->demands.items[region];
    if (!is_new && (demand->is_blocked || !is_wanted(builder, region)))
        return;
    search->has_reordered |= is_new;
    if (has_number(&builder->postponed, header))
        return;
    vector_push(&builder->postponed, header);
    search->has_reordered = true;
}

static void look_at_use(ClashSearch *search, const Reading *reading, const Event *use)
{
    uint32_t header = clash_of_use(search->builder, use);
    if (header == NONE)
        return;
    vector_push(&search->headers, header);
    try_reordering(search, reading->region, header);
}

/* Where `headers` lists the reading's clashes. */
static uint32_t look_at_reading(ClashSearch *search, uint32_t index)
{
    uint32_t fresh = (uint32_t)search->headers.count;
    uint32_t at = map_intern(&search->headers_by_reading, index, fresh);
    if (at != fresh)
        return at;
    const Reading *reading = &search->builder->planner->survey.readings.items[index];
    if (reading->guard != NONE)
        look_at_use(search, reading,
                    &(Event){reading->guard, NONE, EVENT_USE, USE_GUARD, reading->in_tree});
    for (uint32_t i = 0; i < reading->event_count; i++)
        if (reading->events[i].kind == EVENT_USE)
            look_at_use(search, reading, &reading->events[i]);
    vector_push(&search->headers, NONE);
    return at;
}

static int compare_clashes(const void *left, const void *right)
{
    const Clash *a = left;
    const Clash *b = right;
    return COMPARE(map_pair(a->header, a->unit), map_pair(b->header, b->unit));
}

static void look_at_unit(ClashSearch *search, uint32_t unit)
{
    LayerBuilder *builder = search->builder;
    Words shunned = builder->planner->plan->units.items[unit].shunned;
    for (size_t i = 0; i < shunned.count; i++) {
        uint32_t header = map_get(&builder->header_by_file, hash_string(shunned.items[i]));
        if (header != NONE)
            vector_push(&builder->clashes, (Clash){header, unit});
    }
    vector_each (step, &builder->planner->steps.items[unit]) {
        if (step->region != NONE && planner_has_read(builder->planner, step->region))
            continue;
        for (uint32_t at = look_at_reading(search, step->reading);
             search->headers.items[at] != NONE; at++)
            vector_push(&builder->clashes, (Clash){search->headers.items[at], unit});
    }
}

bool find_clashes(LayerBuilder *builder, bool may_reorder)
{
    ClashSearch search = {.builder = builder, .may_reorder = may_reorder};
    builder->clashes.count = 0;
    vector_each (group, builder->groups)
        vector_each (unit, group)
            look_at_unit(&search, *unit);
    vector_sort_unique(&builder->clashes, compare_clashes);
    vector_release(&search.headers);
    map_release(&search.headers_by_reading);
    return search.has_reordered;
}
