/* Splits a group of units into subgroups, each of which can share more than the whole group can.
 *
 * A header that the units read in two ways cannot be shared, nor can one that clashes with a unit,
 * nor any header that includes those. If config.h tests DEBUG and everything includes config.h,
 * nothing is left. So the units that cause this are split off. A split takes the header that frees
 * the most tokens, and with it all that free at least half as many. So there are few rounds,
 * however many headers some one unit reads in a way of its own.
 *
 * The other split is by folder, which keeps each folder's own headers away from the other folders'
 * units. */
#include "index/prelude/plan/planner.h"

#include "base/hash.h"

void groups_release(Groups *groups)
{
    vector_each (group, groups)
        vector_release(group);
    vector_release(groups);
}

static void add_to_group(Groups *groups, Map *by_key, uint64_t key, uint32_t unit)
{
    uint32_t group = map_intern(by_key, key, (uint32_t)groups->count);
    vector_fill(groups, (size_t)group + 1, (Numbers){0});
    vector_push(&groups->items[group], unit);
}

static int compare_sizes(const void *left, const void *right)
{
    const Numbers *a = left;
    const Numbers *b = right;
    return a->count != b->count ? COMPARE(b->count, a->count) : COMPARE(a->items[0], b->items[0]);
}

/* A region that some units keep out of the layer. */
typedef struct {
    uint32_t region;
    uint64_t gain; /* the tokens that a split by it would let be shared */
} SplitCandidate;

typedef VECTOR(SplitCandidate) SplitCandidates;

static int compare_candidates(const void *left, const void *right)
{
    const SplitCandidate *a = left;
    const SplitCandidate *b = right;
    return a->gain != b->gain ? COMPARE(b->gain, a->gain) : COMPARE(a->region, b->region);
}

/* Blocks the region for a moment, to see what else would be blocked with it. Only `gainers` among
 * `all` would gain by the split. */
static SplitCandidate weigh_candidate(LayerBuilder *draft, uint32_t region, uint64_t gainers,
                                      uint64_t all)
{
    Planner *planner = draft->planner;
    uint64_t tokens = 0;
    Numbers blocked = {0};
    planner_block(planner, region, &blocked);
    vector_each (held, &blocked) {
        Demand *demand = &planner->demands.items[*held];
        if (demand->units >= draft->unit_count / RAREST_SHARE)
            tokens += tokens_of(planner, *held) * (sharer_count(draft, demand) - 1);
        demand->is_blocked = false;
    }
    vector_release(&blocked);
    return (SplitCandidate){region, (tokens + all) * gainers / all};
}

/* By region: the place of each that is to be split by, in the order of their gains. */
static Map rank_regions(LayerBuilder *draft)
{
    Planner *planner = draft->planner;
    SplitCandidates candidates = {0};
    Numbers blocked = {0};
    vector_each (region, &planner->demanded) {
        if (planner->demands.items[*region].is_blocked)
            vector_push(&blocked, *region);
        planner->demands.items[*region].is_blocked = false;
    }
    vector_each (region, &planner->demanded) {
        /* Each way still has its text parsed once, so a split into many gains little. */
        const Demand *demand = &planner->demands.items[*region];
        if (demand->ways > 1 && demand->ways < demand->units)
            vector_push(&candidates, weigh_candidate(draft, *region, demand->units - demand->ways,
                                                     demand->units));
    }
    const Clash *clashes = draft->clashes.items;
    for (size_t first = 0, end = 0; first < draft->clashes.count; first = end) {
        while (end < draft->clashes.count && clashes[end].header == clashes[first].header)
            end++;
        size_t others = draft->unit_count - (end - first);
        if (others > 1)
            vector_push(&candidates,
                        weigh_candidate(draft, clashes[first].header, others, draft->unit_count));
    }
    vector_each (region, &blocked)
        planner->demands.items[*region].is_blocked = true;
    vector_release(&blocked);
    vector_sort(&candidates, compare_candidates);
    uint64_t least = planner->plan->at_any_cost ? 0 : LEAST_GAIN;
    Map ranks = {0};
    vector_each (candidate, &candidates)
        if (candidate->gain > least && candidate->gain >= candidates.items[0].gain / 2)
            map_intern(&ranks, candidate->region, (uint32_t)ranks.count);
    vector_release(&candidates);
    return ranks;
}

/* The same word may be traced as quoted under one macro and as bare under another, so the two
 * kinds of use have one key. */
static uint64_t use_key(const Event *use)
{
    return map_pair(use->subject, use->use == USE_QUOTED ? USE_BARE : use->use);
}

/* For the profile: a macro that two readings of a region see differently. */
static const char *differing_macro(const Survey *survey, const Reading *one, const Reading *other)
{
    Map seen = {0};
    for (uint32_t i = 0; i < one->event_count; i++)
        if (one->events[i].kind == EVENT_USE)
            map_put(&seen, use_key(&one->events[i]), i);
    const char *name = NULL;
    for (uint32_t i = 0; i < other->event_count && !name; i++) {
        const Event *use = &other->events[i];
        uint32_t twin = map_get(&seen, use_key(use));
        if (use->kind == EVENT_USE && use->use != USE_GUARD &&
            (twin == NONE || trace_use_differs(&survey->trace, use, one->events[twin].macro)))
            name = trace_name_text(&survey->trace, use->subject);
    }
    map_release(&seen);
    return name;
}

/* Why a unit does not fit. */
typedef struct {
    uint32_t rank, region; /* NONE if it does fit */
    uint32_t reading;      /* its unusual one, or NONE for a clash */
} Misfit;

static void note_split(const LayerBuilder *draft, const Misfit *misfit, size_t count)
{
    const Planner *planner = draft->planner;
    const Survey *survey = &planner->survey;
    Plan *plan = planner->plan;
    const char *path = trace_index_path(&survey->trace, survey->regions.items[misfit->region].file);
    if (misfit->reading == NONE) {
        vector_push(&plan->notes, arena_format(&plan->arena, "%zu of %zu units clash with %s",
                                               count, draft->unit_count, path));
        return;
    }
    const Reading *readings = survey->readings.items;
    const char *macro =
        differing_macro(survey, &readings[planner->demands.items[misfit->region].reading],
                        &readings[misfit->reading]);
    vector_push(&plan->notes,
                arena_format(&plan->arena, "%zu of %zu units read %s in another way, for %s", count,
                             draft->unit_count, path, macro ? macro : "what it includes"));
}

/* The cause with the best rank. `clash_by_unit` has the best of each unit's clashes. */
static Misfit find_misfit(const Planner *planner, uint32_t unit, const Map *ranks,
                          const Map *clash_by_unit)
{
    uint32_t header = map_get(clash_by_unit, unit);
    Misfit misfit = {map_get(ranks, header), header, NONE};
    vector_each (step, &planner->steps.items[unit]) {
        if (step->region == NONE || step->reading == planner->demands.items[step->region].reading)
            continue;
        uint32_t rank = map_get(ranks, step->region);
        if (rank < misfit.rank)
            misfit = (Misfit){rank, step->region, step->reading};
    }
    return misfit;
}

Groups split_by_misfits(LayerBuilder *draft)
{
    Map ranks = rank_regions(draft);
    Map clash_by_unit = {0};
    vector_each (clash, &draft->clashes)
        if (map_get(&ranks, clash->header) < map_get(&ranks, map_get(&clash_by_unit, clash->unit)))
            map_put(&clash_by_unit, clash->unit, clash->header);
    Groups groups = {0};
    Map by_cause = {0};
    VECTOR(Misfit) causes = {0};
    map_put(&by_cause, map_pair(NONE, NONE), 0);
    vector_push(&groups, (Numbers){0});
    vector_push(&causes, (Misfit){NONE, NONE, NONE});
    for (size_t i = 0; ranks.count && i < draft->groups->count; i++) {
        vector_each (unit, &draft->groups->items[i]) {
            Misfit misfit = find_misfit(draft->planner, *unit, &ranks, &clash_by_unit);
            add_to_group(&groups, &by_cause, map_pair(misfit.region, misfit.reading), *unit);
            vector_fill(&causes, groups.count, misfit);
        }
    }
    if (groups.count < (groups.items[0].count ? 2 : 3))
        groups_release(&groups);
    for (size_t i = 1; i < groups.count; i++)
        note_split(draft, &causes.items[i], groups.items[i].count);
    vector_release(&causes);
    map_release(&by_cause);
    map_release(&clash_by_unit);
    map_release(&ranks);
    return groups;
}

/* Splits by the first folder in which the paths differ: lib/a/x.c and lib/b/y.c part at a and b.
 * Files that lie directly in lib make one group. */
Groups split_by_folder(const Planner *planner, const Numbers *units)
{
    Groups groups = {0};
    const PlannedUnit *all = planner->plan->units.items;
    const char *first = all[units->items[0]].file;
    size_t common = strlen(first);
    vector_each (unit, units) {
        size_t same = 0;
        while (same < common && all[*unit].file[same] == first[same])
            same++;
        common = same;
    }
    while (common && first[common - 1] != '/')
        common--;
    Map by_folder = {0};
    vector_each (unit, units) {
        const char *rest = all[*unit].file + common;
        size_t length = strchr(rest, '/') ? strcspn(rest, "/") : 0;
        add_to_group(&groups, &by_folder, hash_slice((Slice){rest, length}), *unit);
    }
    vector_sort(&groups, compare_sizes);
    map_release(&by_folder);
    return groups;
}
