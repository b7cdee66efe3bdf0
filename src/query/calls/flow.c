/* Follows functions from holder to holder, along the relations that have a Handover. Both
 * directions work alike: a search that goes into a call notes it in its context, and comes out at
 * that call alone. A field or a global outlives the call, so the context ends there. All objects of
 * a type share their fields. */
#include "query/calls/internal.h"

#include "facts/kinds.h"
#include "facts/shape.h"

typedef struct {
    FlowGraph *flow;
    Trail *trail;
    Map seen;
    ContextBudget budget;
} FlowSearch;

void flow_release(FlowGraph *flow)
{
    vector_each (edges, &flow->edges) {
        vector_release(&(*edges)->all);
        vector_release(&(*edges)->calls);
        chains_release(&(*edges)->by_slot);
        chains_release(&(*edges)->by_call);
    }
    vector_each (trail, &flow->trails)
        vector_release(&(*trail)->stops);
    vector_release(&flow->edges);
    vector_release(&flow->trails);
    map_release(&flow->edges_by_key);
    map_release(&flow->trails_by_key);
    arena_release(&flow->arena);
}

typedef struct {
    SymbolId symbol;
    uint32_t slot;
    uint64_t call; /* a call_key, CALL_OF_ITSELF, or 0 if it is not known */
} EdgeEnd;

static EdgeEnd end_of(const FileRelation *edge, bool is_from)
{
    const Handover *handover = &edge->relation.handover;
    uint32_t call = is_from ? handover->from_call : handover->to_call;
    return (EdgeEnd){is_from ? edge->relation.from : edge->relation.to,
                     is_from ? handover->from_slot : handover->to_slot,
                     call && call != CALL_OF_ITSELF ? call_key(edge->file, call - 1) : call};
}

static uint64_t slot_key(uint32_t slot)
{
    return slot_is_symbol(slot) ? SLOT_ITSELF : slot;
}

/* The rows come in the order in which files were added, which a re-run changes. The last place
 * comes first here, since a chain is read from its end. */
static int compare_edges(const void *left_item, const void *right_item)
{
    const FileRelation *left = right_item;
    const FileRelation *right = left_item;
    int order = left->file == right->file ? 0 : strcmp(left->file->path, right->file->path);
    if (!order)
        order = COMPARE(left->relation.handover.place, right->relation.handover.place);
    return order ? order : relation_compare(&left->relation, &right->relation);
}

const Edges *flow_edges(FlowGraph *flow, SymbolEntry *entry, Direction direction)
{
    uint32_t fresh = (uint32_t)flow->edges.count;
    uint32_t index = map_intern(&flow->edges_by_key, entry->symbol.id + direction, fresh);
    if (index != fresh)
        return flow->edges.items[index];
    Query *query = flow->query;
    Edges *edges = arena_allocate(&flow->arena, 1, sizeof *edges);
    vector_push(&flow->edges, edges);
    EntryList spellings = entry_spellings(query, entry);
    for (size_t i = 0; i < spellings.count; i++)
        STORE_READ(query, store_handovers, spellings.items[i]->symbol.id, direction == FORWARD,
                   &edges->all);
    /* A file whose text is withheld keeps no places in its relations, and a call needs one. */
    vector_keep_if(
        edge, &edges->all,
        (!query->follows_only_built || edge->file->role != FILE_GUESSED) &&
            (edge->relation.handover.place || edge->relation.handover.to_slot != SLOT_CALLED));
    vector_sort(&edges->all, compare_edges);
    vector_each (edge, &edges->all) {
        EdgeEnd near = end_of(edge, direction == FORWARD);
        chains_add(&edges->by_slot, slot_key(near.slot));
        chains_add(&edges->by_call, hash_add_number(near.call, near.slot));
        edges->has_arguments |= slot_is_argument(near.slot);
        if (edge->relation.handover.to_slot == SLOT_CALLED)
            vector_push(&edges->calls, *edge);
    }
    return edges;
}

static uint64_t stop_key(const Stop *stop)
{
    return hash_add_number(hash_add_number(context_key(stop->entry, stop->context), stop->slot),
                           stop->shape);
}

static void arrive(FlowSearch *search, Stop stop)
{
    stop.context = context_admit(&search->budget, stop.entry, stop.slot, stop.context);
    if (map_add(&search->seen, stop_key(&stop)))
        vector_push(&search->trail->stops, stop);
}

/* Whether a search that is at this slot goes on inside the callee. */
static bool leads_inward(uint32_t slot, Direction direction)
{
    return direction == FORWARD ? slot_is_argument(slot) : slot_leaves_call(slot);
}

static bool leads_outward(uint32_t slot, Direction direction)
{
    return leads_inward(slot, direction == FORWARD ? BACKWARD : FORWARD);
}

static Context cross(Context context, EdgeEnd near, EdgeEnd far, Direction direction)
{
    bool leaves = leads_outward(near.slot, direction) && near.call != CALL_OF_ITSELF;
    bool enters = leads_inward(far.slot, direction) && far.call != CALL_OF_ITSELF;
    if (near.slot == SLOT_ITSELF || far.slot == SLOT_ITSELF || (leaves && !near.call) ||
        (enters && !far.call))
        context = (Context){0};
    if (leaves)
        context = context_leave(context);
    return enters ? context_enter(context, far.call) : context;
}

Stop flow_start_of_call(const FileRelation *edge, Context context)
{
    EdgeEnd callee = end_of(edge, true);
    return (Stop){NULL, callee.slot, cross(context, end_of(edge, false), callee, BACKWARD),
                  .shape = edge->relation.handover.shape};
}

static void follow_edge(FlowSearch *search, uint32_t index, const FileRelation *edge)
{
    Direction direction = search->trail->direction;
    const Stop here = search->trail->stops.items[index];
    EdgeEnd far = end_of(edge, direction != FORWARD);
    uint64_t shape = edge->relation.handover.shape;
    if (!(direction == FORWARD ? shapes_fit(here.shape, shape) : shapes_fit(shape, here.shape)))
        return;
    Context context = cross(here.context, end_of(edge, direction == FORWARD), far, direction);
    Stop next = {NULL, far.slot, context, here.shape ? here.shape : shape, index, edge};
    EntryList meanings = meanings_of(search->flow->query, far.symbol);
    for (size_t i = 0; i < meanings.count; i++) {
        next.entry = meanings.items[i];
        /* Each place is a call of its own. */
        if (far.slot == SLOT_CALLED)
            vector_push(&search->trail->stops, next);
        else
            arrive(search, next);
    }
}

static void follow_edges(FlowSearch *search, uint32_t index)
{
    const Stop here = search->trail->stops.items[index];
    const Edges *edges = flow_edges(search->flow, here.entry, search->trail->direction);
    if (!here.context.calls[0] || !leads_outward(here.slot, search->trail->direction)) {
        chains_each (at, &edges->by_slot, slot_key(here.slot))
            follow_edge(search, index, &edges->all.items[at]);
        return;
    }
    const uint64_t ways_out[] = {here.context.calls[0], CALL_OF_ITSELF, 0};
    for (size_t i = 0; i < COUNT_OF(ways_out); i++)
        chains_each (at, &edges->by_call, hash_add_number(ways_out[i], here.slot))
            follow_edge(search, index, &edges->all.items[at]);
}

/* A call names a pointer or a base class's method, and its arguments and result are those of each
 * function that it may reach. */
static void follow_callee(FlowSearch *search, uint32_t index, bool is_inward)
{
    Stop next = search->trail->stops.items[index];
    SymbolEntry *entry = next.entry;
    Entries others = {0};
    if (entry->symbol.flags & SYMBOL_VIRTUAL)
        add_reachable(search->flow->query, entry, RELATION_OVERRIDES,
                      is_inward ? BACKWARD : FORWARD, &others);
    if (kind_is_function(entry->symbol.kind) != is_inward) {
        Stop start = {.entry = entry};
        if (is_inward)
            start.context = context_leave(next.context);
        const Trail *trail = flow_search(search->flow, start, is_inward ? BACKWARD : FORWARD);
        for (size_t i = 0; trail->is_complete && i < trail->stops.count; i++)
            if ((is_inward ? stop_is_function : stop_is_holder)(&trail->stops.items[i]))
                vector_push(&others, trail->stops.items[i].entry);
    }
    next.previous = index;
    next.edge = NULL;
    vector_each (other, &others) {
        next.entry = *other;
        arrive(search, next);
    }
    vector_release(&others);
}

const Trail *flow_search(FlowGraph *flow, Stop start, Direction direction)
{
    enum { DEEPEST_NESTING = 32 };
    static const Trail too_deep = {0};
    if (slot_is_symbol(start.slot) && !(start.entry->symbol.flags & SYMBOL_LOCAL))
        start.context = (Context){0};
    uint32_t index = map_get(&flow->trails_by_key, stop_key(&start) + direction);
    if (index != NONE)
        return flow->trails.items[index];
    if (flow->nesting == DEEPEST_NESTING)
        return &too_deep;
    Trail *trail = arena_allocate(&flow->arena, 1, sizeof *trail);
    map_put(&flow->trails_by_key, stop_key(&start) + direction, (uint32_t)flow->trails.count);
    vector_push(&flow->trails, trail);
    trail->direction = direction;
    FlowSearch search = {.flow = flow, .trail = trail};
    start.previous = NONE;
    start.edge = NULL;
    arrive(&search, start);
    flow->nesting++;
    for (uint32_t i = 0; i < trail->stops.count && query_goes_on(flow->query); i++) {
        uint32_t slot = trail->stops.items[i].slot;
        if (slot == SLOT_CALLED || (i && stop_is_function(&trail->stops.items[i])))
            continue;
        follow_edges(&search, i);
        if (!slot_is_symbol(slot))
            follow_callee(&search, i, leads_inward(slot, direction));
    }
    flow->nesting--;
    trail->is_complete = true;
    map_release(&search.seen);
    context_budget_release(&search.budget);
    return trail;
}
