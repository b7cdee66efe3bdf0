/* Splits a group of units into subgroups, each of which can share more than the whole group can.
 *
 * A header that the units read in two ways cannot be shared, nor can any header that includes
 * it. If config.h tests DEBUG and everything includes config.h, nothing is left. So the first
 * choice is to split by how the units read such a header, taking the one that frees the most
 * tokens.
 *
 * If no header frees enough, the split is by folder, which keeps each folder's own headers away
 * from the other folders' units. */
#include "index/prelude/plan/planner.h"

#include "base/hash.h"

enum { MOST_SPLITS_WEIGHED = 64 };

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

uint64_t reading_key(const Planner *planner, uint32_t unit, uint32_t region)
{
    uint64_t key = 0;
    vector_each (step, &planner->steps.items[unit])
        if (planner->survey.readings.items[step->reading].region == region)
            key = hash_add_number(key, step->reading);
    return key;
}

/* Units that do not read the region join the largest group. */
static void split_by_reading(const Planner *planner, const Numbers *units, uint32_t region,
                             Groups *groups)
{
    Map by_reading = {0};
    Numbers others = {0};
    vector_each (unit, units) {
        uint64_t key = reading_key(planner, *unit, region);
        if (key)
            add_to_group(groups, &by_reading, key, *unit);
        else
            vector_push(&others, *unit);
    }
    vector_sort(groups, compare_sizes);
    for (size_t i = 0; i < others.count && groups->count; i++)
        vector_push(&groups->items[0], others.items[i]);
    vector_release(&others);
    map_release(&by_reading);
}

/* A region that the units read in several ways. */
typedef struct {
    uint32_t region;
    uint64_t tokens; /* that it keeps from being shared, over all the units */
} SplitCandidate;

static int compare_candidates(const void *left, const void *right)
{
    const SplitCandidate *a = left;
    const SplitCandidate *b = right;
    return a->tokens != b->tokens ? COMPARE(b->tokens, a->tokens) : COMPARE(a->region, b->region);
}

/* Blocks the region for a moment, to see what else would be blocked with it. */
static SplitCandidate weigh_candidate(Planner *planner, uint32_t region)
{
    SplitCandidate candidate = {region, 0};
    Numbers blocked = {0};
    planner_block(planner, region, &blocked);
    vector_each (held, &blocked) {
        Demand *demand = &planner->demands.items[*held];
        candidate.tokens += tokens_of(planner, *held) * (demand->units - 1);
        demand->is_blocked = false;
    }
    vector_release(&blocked);
    return candidate;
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
    for (uint32_t i = 0; i < one->use_count; i++)
        map_put(&seen, use_key(&one->uses[i]), i);
    const char *name = NULL;
    for (uint32_t i = 0; i < other->use_count && !name; i++) {
        const Event *use = &other->uses[i];
        uint32_t twin = map_get(&seen, use_key(use));
        if (twin != NONE && use->use != USE_GUARD &&
            trace_use_differs(&survey->trace, use, one->uses[twin].macro))
            name = trace_name_text(&survey->trace, use->subject);
    }
    map_release(&seen);
    return name;
}

static void note_split(Planner *planner, const Numbers *units, uint32_t region, size_t ways)
{
    const Survey *survey = &planner->survey;
    const Reading *first = &survey->readings.items[planner->demands.items[region].reading];
    const char *macro = NULL;
    vector_each (reading, &survey->readings)
        if (reading->region == region && !macro)
            macro = differing_macro(survey, first, reading);
    Plan *plan = planner->plan;
    vector_push(&plan->notes,
                arena_format(&plan->arena, "%zu units read %s in %zu ways, for %s", units->count,
                             trace_index_path(&survey->trace, survey->regions.items[region].file),
                             ways, macro ? macro : "what it includes"));
}

/* Leaves `groups` empty if no split would gain enough. */
static void split_by_best_region(Planner *planner, const Numbers *units, Groups *groups)
{
    Numbers whole = *units;
    planner_count(planner, &(Groups){&whole, 1, 1});
    VECTOR(SplitCandidate) candidates = {0};
    vector_each (region, &planner->demanded)
        if (planner->demands.items[*region].has_other_reading)
            vector_push(&candidates, weigh_candidate(planner, *region));
    vector_sort(&candidates, compare_candidates);
    uint64_t best = planner->plan->at_any_cost ? 0 : LEAST_GAIN;
    uint32_t chosen = NONE;
    for (size_t i = 0; i < MIN(candidates.count, MOST_SPLITS_WEIGHED); i++) {
        SplitCandidate candidate = candidates.items[i];
        Groups split = {0};
        split_by_reading(planner, units, candidate.region, &split);
        uint64_t readers = planner->demands.items[candidate.region].units;
        /* Each group still parses the text once, so a split into many groups gains little. */
        uint64_t gain =
            (candidate.tokens + readers) * (readers - MIN(split.count, readers)) / readers;
        if (split.count > 1 && gain > best) {
            groups_release(groups);
            *groups = split;
            best = gain;
            chosen = candidate.region;
        } else {
            groups_release(&split);
        }
    }
    if (chosen != NONE)
        note_split(planner, units, chosen, groups->count);
    vector_release(&candidates);
}

/* Splits by the first folder in which the paths differ: lib/a/x.c and lib/b/y.c part at a and b.
 * Files that lie directly in lib make one group. */
static void split_by_folder(const Planner *planner, const Numbers *units, Groups *groups)
{
    const PlannedUnit *all = planner->plan->units.items;
    const char *first = all[units->items[0]].unit->file;
    size_t common = strlen(first);
    vector_each (unit, units) {
        size_t same = 0;
        while (same < common && all[*unit].unit->file[same] == first[same])
            same++;
        common = same;
    }
    while (common && first[common - 1] != '/')
        common--;
    Map by_folder = {0};
    vector_each (unit, units) {
        const char *rest = all[*unit].unit->file + common;
        size_t length = strchr(rest, '/') ? strcspn(rest, "/") : 0;
        add_to_group(groups, &by_folder, hash_slice((Slice){rest, length}), *unit);
    }
    vector_sort(groups, compare_sizes);
    map_release(&by_folder);
}

Groups planner_split(Planner *planner, const Numbers *units)
{
    Groups groups = {0};
    split_by_best_region(planner, units, &groups);
    if (!groups.count)
        split_by_folder(planner, units, &groups);
    return groups;
}
