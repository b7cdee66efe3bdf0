/* Finds the shortest chains of calls by walking from both ends, a level at a time, always on the
 * side that is cheaper. A function is visited once for each chain that is wanted, by another way
 * each time. A chain is complete where a visit of one side meets one of the other. */
#include "query/calls/chains.h"

#include "query/calls/internal.h"

typedef struct {
    CallStep step; /* by which it was reached; of a first visit, only `next` is set */
    uint32_t parent;
    uint64_t uncertainty; /* of its calls so far */
    uint32_t serial;
} Visit;
typedef VECTOR(Visit) Visits;

typedef struct {
    Visits visits;
    size_t frontier; /* the first visit that is not yet opened */
    Chains by_function;
    Map ends;   /* the functions of its first visits */
    Map counts; /* of the visits, by function and context */
} Side;

typedef struct {
    uint32_t ends[2]; /* the visits that meet, by Direction */
    uint32_t length;
    uint64_t uncertainty;
    uint32_t serial;
} Meeting;

typedef struct {
    Walk walk;
    unsigned wanted;
    Side sides[2];
    VECTOR(Meeting) meetings;
    Map found;                      /* by key: the meeting */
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

/* A call that the build skips weighs more than any number of indirect ones. */
static uint64_t uncertainty_of(const Hit *hit)
{
    return map_pair(hit_basis(hit), hit->indirect);
}

static void meet(ChainSearch *search, Meeting meeting)
{
    if (!contexts_agree(search, &meeting))
        return;
    join(search, &meeting);
    if (!search->chain.count || has_loop(search))
        return;
    uint64_t key = search->chain.items[0]->hit.container;
    vector_each (step, &search->chain) {
        key = hash_add_number(key, (*step)->hit.entry->symbol.id);
        meeting.uncertainty += uncertainty_of(&(*step)->hit);
    }
    meeting.length = (uint32_t)search->chain.count;
    meeting.serial = map_intern(&search->found, key, (uint32_t)search->meetings.count);
    if (meeting.serial == search->meetings.count)
        vector_push(&search->meetings, meeting);
    else if (meeting.uncertainty < search->meetings.items[meeting.serial].uncertainty)
        search->meetings.items[meeting.serial] = meeting;
}

/* Whether the side has been there on its way. A chain may end where it began, though. */
static bool comes_back(const Side *side, const Visit *visit, const Side *other)
{
    uint64_t key = context_key(visit->step.next, visit->step.context);
    const Visit *at = &side->visits.items[visit->parent];
    for (; at->parent != NONE; at = &side->visits.items[at->parent])
        if (context_key(at->step.next, at->step.context) == key)
            return true;
    return at->step.next->symbol.id == key && !map_has(&other->ends, key);
}

static void arrive(ChainSearch *search, Direction direction, Visit visit)
{
    Side *side = &search->sides[direction];
    const Side *other = &search->sides[!direction];
    SymbolId function = visit.step.next->symbol.id;
    uint64_t key = context_key(visit.step.next, visit.step.context);
    uint32_t count = map_intern(&side->counts, key, 0);
    if (visit.parent != NONE) {
        if (count == search->wanted || comes_back(side, &visit, other))
            return;
        map_put(&side->counts, key, count + 1);
    } else {
        map_add(&side->ends, function);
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

static void list_next_visits(ChainSearch *search, Direction direction, uint32_t index, Visits *next)
{
    const Visit *from = &search->sides[direction].visits.items[index];
    if (from->parent != NONE &&
        map_has(&search->sides[!direction].ends, from->step.next->symbol.id))
        return;
    CallSteps steps = {0};
    steps_find(&search->walk, from->step.next, from->step.context, direction, &steps);
    vector_each (step, &steps) {
        if (!step->next)
            continue;
        step->context = step_context(&search->walk, step, direction);
        step->hit.depth = from->step.hit.depth + 1;
        uint32_t serial = (uint32_t)next->count;
        vector_push(next,
                    (Visit){*step, index, from->uncertainty + uncertainty_of(&step->hit), serial});
    }
    vector_release(&steps);
}

static int compare_visits(const void *left_item, const void *right_item)
{
    const Visit *left = left_item;
    const Visit *right = right_item;
    int order = COMPARE(left->uncertainty, right->uncertainty);
    return order ? order : COMPARE(left->serial, right->serial);
}

/* The surest ways come first. Of the calls between two functions in one context, one stands for
 * all. */
static void open_level(ChainSearch *search, Direction direction)
{
    Side *side = &search->sides[direction];
    Visits next = {0};
    Map taken = {0};
    for (; side->frontier < side->visits.count; side->frontier++)
        list_next_visits(search, direction, (uint32_t)side->frontier, &next);
    vector_sort(&next, compare_visits);
    vector_each (visit, &next)
        if (map_add(&taken, hash_add_number(context_key(visit->step.next, visit->step.context),
                                            visit->parent)))
            arrive(search, direction, *visit);
    map_release(&taken);
    vector_release(&next);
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
    while (search->meetings.count < search->wanted && query_goes_on(search->walk.flow.query)) {
        size_t forward = cost_of_level(&search->sides[FORWARD], FORWARD);
        size_t backward = cost_of_level(&search->sides[BACKWARD], BACKWARD);
        if (!forward || !backward)
            break;
        open_level(search, forward <= backward ? FORWARD : BACKWARD);
    }
}

static int compare_meetings(const void *left_item, const void *right_item)
{
    const Meeting *left = left_item;
    const Meeting *right = right_item;
    int order = COMPARE(left->length, right->length);
    if (!order)
        order = COMPARE(left->uncertainty, right->uncertainty);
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
            arrive(&search, direction,
                   (Visit){{.next = entry_of(ends[direction].items[i])}, .parent = NONE});
    search_levels(&search);
    list_chains(&search, question->with_via, results);
    query->follows_only_built = false;
    for (size_t i = 0; i < COUNT_OF(search.sides); i++) {
        vector_release(&search.sides[i].visits);
        chains_release(&search.sides[i].by_function);
        map_release(&search.sides[i].counts);
        map_release(&search.sides[i].ends);
    }
    vector_release(&search.meetings);
    vector_release(&search.chain);
    map_release(&search.found);
    walk_release(&search.walk);
    return query_check(query, error);
}
