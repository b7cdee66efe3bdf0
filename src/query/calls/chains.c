/* Finds the shortest chains of calls by walking from both ends, a level at a time, always on the
 * side that is cheaper. A function is visited once for each chain that is wanted, by another way
 * each time. A chain is complete where a visit of one side meets one of the other. */
#include "query/calls/chains.h"

#include "base/chains.h"
#include "query/calls/internal.h"

typedef struct {
    CallStep step; /* by which it was reached; of a first visit, only `next` is set */
    uint32_t parent;
} Visit;

typedef struct {
    VECTOR(Visit) visits;
    size_t frontier; /* the first visit that is not yet opened */
    Chains by_function;
    Map counts; /* of the visits, by function and context */
} Side;

typedef struct {
    uint32_t ends[2]; /* the visits that meet, by Direction */
    uint32_t length, indirect_calls;
    uint32_t serial;
} Meeting;

typedef struct {
    Walk walk;
    unsigned wanted;
    Side sides[2];
    VECTOR(Meeting) meetings;
    Map found;
    VECTOR(const CallStep *) chain; /* the one last joined */
} ChainSearch;

static void join(ChainSearch *search, const Meeting *meeting)
{
    const Visit *ahead = search->sides[FORWARD].visits.items;
    const Visit *behind = search->sides[BACKWARD].visits.items;
    search->chain.count = 0;
    vector_fill(&search->chain, ahead[meeting->ends[FORWARD]].step.hit.depth, NULL);
    for (const Visit *at = &ahead[meeting->ends[FORWARD]]; at->parent != NONE;
         at = &ahead[at->parent])
        search->chain.items[at->step.hit.depth - 1] = &at->step;
    for (const Visit *at = &behind[meeting->ends[BACKWARD]]; at->parent != NONE;
         at = &behind[at->parent])
        vector_push(&search->chain, &at->step);
}

/* What lies behind a meeting may be reached only if its function was entered by certain calls. */
static bool contexts_agree(const ChainSearch *search, const Meeting *meeting)
{
    const Visit *ahead = search->sides[FORWARD].visits.items;
    Context needed = search->sides[BACKWARD].visits.items[meeting->ends[BACKWARD]].step.context;
    const Visit *at = &ahead[meeting->ends[FORWARD]];
    for (size_t i = 0; i < CONTEXT_DEPTH && needed.calls[i] && at->parent != NONE; i++) {
        if (needed.calls[i] != call_key(at->step.hit.file, at->step.hit.offset))
            return false;
        at = &ahead[at->parent];
    }
    return true;
}

/* Only a function that is given functions does something else when it comes again. */
static bool has_loop(ChainSearch *search)
{
    Map callers = {0};
    Map callees = {0};
    bool loops = false;
    vector_each (step, &search->chain) {
        const Hit *hit = &(*step)->hit;
        loops |= !map_add(&callers, hit->container) &&
                 !walk_takes_functions(&search->walk,
                                       entry_find(search->walk.flow.query, hit->container));
        loops |= !map_add(&callees, hit->entry->symbol.id) &&
                 !walk_takes_functions(&search->walk, hit->entry);
    }
    map_release(&callers);
    map_release(&callees);
    return loops;
}

static void meet(ChainSearch *search, Meeting meeting)
{
    if (!contexts_agree(search, &meeting))
        return;
    join(search, &meeting);
    if (!search->chain.count)
        return;
    uint64_t key = search->chain.items[0]->hit.container;
    vector_each (step, &search->chain) {
        key = hash_add_number(key, (*step)->hit.entry->symbol.id);
        meeting.indirect_calls += (*step)->hit.indirect;
    }
    meeting.length = (uint32_t)search->chain.count;
    meeting.serial = (uint32_t)search->meetings.count;
    if (map_add(&search->found, key) && !has_loop(search))
        vector_push(&search->meetings, meeting);
}

/* Whether the side has been there on its way. A chain may end where it began, though. */
static bool comes_back(const Side *side, const Visit *visit, uint64_t key)
{
    for (; visit->parent != NONE; visit = &side->visits.items[visit->parent])
        if (context_key(visit->step.next, visit->step.context) == key)
            return true;
    return false;
}

static void arrive(ChainSearch *search, Direction direction, Visit visit)
{
    Side *side = &search->sides[direction];
    const Side *other = &search->sides[!direction];
    SymbolId function = visit.step.next->symbol.id;
    uint64_t key = context_key(visit.step.next, visit.step.context);
    uint32_t count = map_intern(&side->counts, key, 0);
    if (visit.parent != NONE) {
        if (count == search->wanted || comes_back(side, &side->visits.items[visit.parent], key))
            return;
        map_put(&side->counts, key, count + 1);
    }
    Meeting meeting = {0};
    meeting.ends[direction] = (uint32_t)side->visits.count;
    vector_push(&side->visits, visit);
    chains_add(&side->by_function, function);
    chains_each (at, &other->by_function, function) {
        meeting.ends[!direction] = at;
        meet(search, meeting);
    }
}

/* Of the calls between two functions in one context, the first direct one stands for all. */
static void open_visit(ChainSearch *search, Direction direction, uint32_t index, CallSteps *steps)
{
    CallStep from = search->sides[direction].visits.items[index].step;
    steps_find(&search->walk, from.next, from.context, direction, steps);
    Map taken = {0};
    for (int is_indirect = 0; is_indirect <= 1; is_indirect++) {
        vector_each (step, steps) {
            if (step->hit.indirect != is_indirect || !step->next)
                continue;
            step->context = step_context(&search->walk, step, direction);
            step->hit.depth = from.hit.depth + 1;
            if (map_add(&taken, context_key(step->next, step->context)))
                arrive(search, direction, (Visit){*step, index});
        }
    }
    map_release(&taken);
}

/* A function makes a handful of calls, but may have thousands of callers. */
static size_t cost_of_level(const Side *side, Direction direction)
{
    enum { USUAL_CALLS = 4 };
    size_t cost = 0;
    for (size_t i = side->frontier; i < side->visits.count; i++)
        cost += direction == FORWARD ? USUAL_CALLS : 1 + side->visits.items[i].step.next->uses;
    return cost;
}

static void search_levels(ChainSearch *search)
{
    CallSteps steps = {0};
    while (search->meetings.count < search->wanted && query_goes_on(search->walk.flow.query)) {
        size_t forward = cost_of_level(&search->sides[FORWARD], FORWARD);
        size_t backward = cost_of_level(&search->sides[BACKWARD], BACKWARD);
        if (!forward || !backward)
            break;
        Direction direction = forward <= backward ? FORWARD : BACKWARD;
        Side *side = &search->sides[direction];
        for (size_t end = side->visits.count; side->frontier < end; side->frontier++)
            open_visit(search, direction, (uint32_t)side->frontier, &steps);
    }
    vector_release(&steps);
}

static int compare_meetings(const void *left_item, const void *right_item)
{
    const Meeting *left = left_item;
    const Meeting *right = right_item;
    int order = COMPARE(left->length, right->length);
    if (!order)
        order = COMPARE(left->indirect_calls, right->indirect_calls);
    return order ? order : COMPARE(left->serial, right->serial);
}

static void list_chains(ChainSearch *search, bool with_via, Results *results)
{
    Hits hits = {0};
    vector_sort(&search->meetings, compare_meetings);
    for (size_t i = 0; i < MIN(search->meetings.count, search->wanted); i++) {
        join(search, &search->meetings.items[i]);
        unsigned depth = 0;
        vector_each (step, &search->chain) {
            Hit hit = with_via ? step_hit_with_via(&search->walk, *step) : (*step)->hit;
            hit.depth = ++depth;
            vector_push(&hits, hit);
        }
    }
    Result *items = results_fill(search->walk.flow.query, &hits, hits.count, (Paging){0}, results);
    uint32_t chain = 0;
    for (size_t i = 0; i < results->count; i++) {
        chain += items[i].depth == 1;
        items[i].chain = items[i].group = chain;
    }
    vector_release(&hits);
}

bool query_chains(Query *query, const ChainQuestion *question, Results *results, Error *error)
{
    ChainSearch search = {
        .walk = {.flow.query = query, .reach = question->reach, .is_direct = question->is_direct},
        .wanted = question->count};
    query->follows_only_built = question->reach == REACH_BUILT;
    const SymbolList ends[] = {[FORWARD] = question->from, [BACKWARD] = question->to};
    for (Direction direction = FORWARD; direction <= BACKWARD; direction++)
        for (size_t i = 0; i < ends[direction].count; i++)
            arrive(&search, direction, (Visit){{.next = entry_of(ends[direction].items[i])}, NONE});
    search_levels(&search);
    list_chains(&search, question->with_via, results);
    query->follows_only_built = false;
    for (size_t i = 0; i < COUNT_OF(search.sides); i++) {
        vector_release(&search.sides[i].visits);
        chains_release(&search.sides[i].by_function);
        map_release(&search.sides[i].counts);
    }
    vector_release(&search.meetings);
    vector_release(&search.chain);
    map_release(&search.found);
    walk_release(&search.walk);
    return query_check(query, error);
}
