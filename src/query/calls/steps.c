/* The calls of one function, or those that it makes.
 *
 * A call reaches more than the symbol that it names. A virtual call may reach any overrider, and a
 * call through a pointer may reach any function that flow.c finds to get there. Such a call is the
 * pointer's occurrence. If the pointer has none, as in `lookup(name)()`, or is cast, then it is a
 * relation to SLOT_CALLED instead. */
#include "query/calls/internal.h"

#include "query/names/internal.h"
#include "text/lexer.h"

typedef struct {
    const StoredFile *file;
    Occurrence occurrence;
} Call;
typedef VECTOR(Call) Calls;

typedef struct KnownSteps {
    CallSteps steps;
    Chains by_call; /* of callers: by call_key, or under CALL_OF_ITSELF */
} KnownSteps;

typedef struct {
    Walk *walk;
    Query *query;
    CallSteps steps;
} StepFinder;

static bool is_call(const Occurrence *occurrence)
{
    return occurrence->roles & (ROLE_USE | ROLE_EXPANDED) && occurrence->roles & ROLE_CALL;
}

/* Appends the calls that name the symbol `id`, or with HOLDS_CALLEE those that it makes. */
static void read_calls(Query *query, SymbolId id, uint32_t holds, Calls *calls)
{
    Arena arena = {0};
    SymbolPlaces places = {0};
    Grouping grouping = holds == HOLDS_CALLEE ? BY_CONTAINER : BY_SYMBOL;
    STORE_READ(query, store_places, id, holds, &arena, &places);
    vector_each (place, &places) {
        for (uint32_t i = 0; i < place->chunk_count; i++) {
            OccurrenceList near =
                chunk_occurrences_near(query, place->file, place->chunks[i].chunk, grouping, id);
            vector_each (occurrence, &near)
                if ((grouping == BY_CONTAINER ? occurrence->container : occurrence->symbol) == id &&
                    is_call(occurrence))
                    vector_push(calls, (Call){place->file, *occurrence});
        }
    }
    vector_release(&places);
    arena_release(&arena);
}

static bool looks_at_names(const Walk *walk)
{
    return walk->elsewhere || walk->reach >= REACH_EVERYWHERE;
}

static void add_if_reached(StepFinder *finder, CallStep step)
{
    const Walk *walk = finder->walk;
    step.hit.roles |= ROLE_CALL;
    if (reach_takes(walk->reach, hit_basis(&step.hit)))
        vector_push(&finder->steps, step);
    else if (walk->elsewhere)
        map_add(walk->elsewhere, step.hit.file->id);
}

static CallStep step_of_call(const Call *call, SymbolEntry *callee, bool is_indirect)
{
    CallStep step = {.hit = hit_of(call->file, &call->occurrence, callee)};
    step.hit.indirect = is_indirect;
    return step;
}

static Call call_of_edge(Query *query, const FileRelation *edge)
{
    uint32_t offset = edge->relation.handover.place - 1;
    Line line = line_at_offset(query, edge->file, offset);
    Lexer lexer = lexer_start(line.text, MIN(offset - line.start, (uint32_t)line.text.length));
    return (Call){edge->file,
                  {.offset = offset,
                   .length = lexer_next(&lexer).length,
                   .roles = ROLE_USE | ROLE_CALL,
                   .container = edge->relation.to}};
}

static bool is_told_by_edge(const FileRelations *edges, const Call *call, SymbolId holder)
{
    vector_each (edge, edges)
        if (edge->file == call->file &&
            edge->relation.handover.place == call->occurrence.offset + 1 &&
            edge->relation.from == holder)
            return true;
    return false;
}

/* A word with a parenthesis after it. Those out of reach are counted without a look. */
static void add_callers_by_name(StepFinder *finder, SymbolEntry *callee)
{
    const Walk *walk = finder->walk;
    Wanted wanted = {callee, ROLE_USE, REACH_ELSEWHERE, walk->is_bare_name};
    WordFiles files = {0};
    Hits hits = {0};
    name_files(finder->query, &wanted, &files);
    vector_keep_if(word, &files, word->holds & WORD_IS_CALLED);
    vector_each (word, &files) {
        hits.count = 0;
        if (walk->reach >= REACH_EVERYWHERE)
            name_hits(finder->query, word, &wanted, &hits);
        else
            map_add(walk->elsewhere, word->file->id);
        vector_keep_if(hit, &hits, hit->roles & ROLE_CALL);
        vector_each (hit, &hits) {
            hit->container = name_container(finder->query, hit->file, hit->offset);
            add_if_reached(finder, (CallStep){.hit = *hit});
        }
    }
    vector_release(&hits);
    vector_release(&files);
}

static bool is_in_macro_body(Query *query, const Call *call)
{
    const SymbolEntry *container = entry_find(query, call->occurrence.container);
    return call->occurrence.roles & ROLE_USE && container && container->symbol.kind == KIND_MACRO;
}

/* Replaces `calls` with those that name the symbol. */
static void read_calls_naming(Query *query, SymbolEntry *named, Calls *calls)
{
    calls->count = 0;
    EntryList spellings = entry_spellings(query, named);
    for (size_t i = 0; i < spellings.count; i++)
        read_calls(query, spellings.items[i]->symbol.id, HOLDS_USE | HOLDS_EXPANDED, calls);

    /* The functions that expand a macro are the callers, not the macro. */
    bool is_expanded = false;
    vector_each (call, calls)
        is_expanded = is_expanded || call->occurrence.roles & ROLE_EXPANDED;
    vector_keep_if(call, calls, !is_expanded || !is_in_macro_body(query, call));
}

/* `taken` is the callee, or a method that it overrides. */
static void add_callers_through_pointers(StepFinder *finder, SymbolEntry *taken,
                                         SymbolEntry *callee)
{
    FlowGraph *flow = &finder->walk->flow;
    const Trail *trail = flow_search(flow, (Stop){.entry = taken}, FORWARD);
    Calls calls = {0};
    for (uint32_t i = 1; i < trail->stops.count; i++) {
        const Stop *stop = &trail->stops.items[i];
        calls.count = 0;
        if (stop_is_holder(stop)) {
            const FileRelations *edges = &flow_edges(flow, stop->entry, FORWARD)->calls;
            read_calls_naming(finder->query, stop->entry, &calls);
            vector_keep_if(call, &calls, !is_told_by_edge(edges, call, call->occurrence.symbol));
        } else if (stop->slot == SLOT_CALLED) {
            vector_push(&calls, call_of_edge(finder->query, stop->edge));
        }
        vector_each (call, &calls)
            add_if_reached(finder, (CallStep){step_of_call(call, callee, true).hit,
                                              .context = stop->context, .trail = trail, .stop = i});
    }
    vector_release(&calls);
}

static void add_callers(StepFinder *finder, SymbolEntry *callee)
{
    Calls calls = {0};
    read_calls_naming(finder->query, callee, &calls);
    vector_each (call, &calls)
        add_if_reached(finder, step_of_call(call, callee, false));
    if (looks_at_names(finder->walk))
        add_callers_by_name(finder, callee);

    Entries overridden = {0};
    if (!finder->walk->is_direct) {
        add_reachable(finder->query, callee, RELATION_OVERRIDES, FORWARD, &overridden);
        add_callers_through_pointers(finder, callee, callee);
    }
    vector_each (method, &overridden) {
        read_calls_naming(finder->query, *method, &calls);
        vector_each (call, &calls)
            if (call->occurrence.roles & ROLE_VIRTUAL)
                add_if_reached(finder, step_of_call(call, callee, true));
        add_callers_through_pointers(finder, *method, callee);
    }
    vector_release(&overridden);
    vector_release(&calls);
}

static void add_overriders(StepFinder *finder, CallStep step)
{
    Entries overriders = {0};
    add_reachable(finder->query, step.hit.entry, RELATION_OVERRIDES, BACKWARD, &overriders);
    step.hit.indirect = true;
    vector_each (overrider, &overriders) {
        step.hit.entry = *overrider;
        add_if_reached(finder, step);
    }
    vector_release(&overriders);
}

static void add_held(StepFinder *finder, const Call *call, Stop holder)
{
    const Trail *trail = flow_search(&finder->walk->flow, holder, BACKWARD);
    for (uint32_t i = 0; i < trail->stops.count; i++) {
        const Stop *stop = &trail->stops.items[i];
        if (!stop_is_function(stop))
            continue;
        CallStep step = {step_of_call(call, stop->entry, true).hit, .trail = trail, .stop = i};
        add_if_reached(finder, step);
        if (stop->entry->symbol.flags & SYMBOL_VIRTUAL)
            add_overriders(finder, step);
    }
}

static void add_callees_of_edges(StepFinder *finder, const FileRelations *edges, Context context)
{
    vector_each (edge, edges) {
        Call call = call_of_edge(finder->query, edge);
        Stop holder = flow_start_of_call(edge, context);
        EntryList meanings = meanings_of(finder->query, edge->relation.from);
        for (size_t i = 0; i < meanings.count; i++) {
            holder.entry = meanings.items[i];
            add_held(finder, &call, holder);
        }
    }
}

static void add_callees(StepFinder *finder, SymbolEntry *caller, Context context)
{
    static const FileRelations none = {0};
    Walk *walk = finder->walk;
    const FileRelations *edges =
        walk->is_direct ? &none : &flow_edges(&walk->flow, caller, BACKWARD)->calls;
    Calls calls = {0};
    read_calls(finder->query, caller->symbol.id, HOLDS_CALLEE, &calls);
    vector_each (call, &calls) {
        EntryList meanings = meanings_of(finder->query, call->occurrence.symbol);
        for (size_t i = 0; i < meanings.count; i++) {
            SymbolEntry *named = meanings.items[i];
            add_if_reached(finder, step_of_call(call, named, false));
            if (walk->is_direct)
                continue;
            if (call->occurrence.roles & ROLE_VIRTUAL)
                add_overriders(finder, step_of_call(call, named, true));
            else if (!kind_is_function(named->symbol.kind) &&
                     !is_told_by_edge(edges, call, call->occurrence.symbol))
                add_held(finder, call, (Stop){named, .context = context});
        }
    }
    add_callees_of_edges(finder, edges, context);
    Hits by_name = {0};
    if (looks_at_names(walk))
        name_callees(finder->query, caller, &by_name);
    vector_each (hit, &by_name)
        add_if_reached(finder, (CallStep){.hit = *hit});
    vector_release(&by_name);
    vector_release(&calls);
}

int step_compare(const void *left_item, const void *right_item)
{
    const CallStep *left = left_item;
    const CallStep *right = right_item;
    int order = hit_compare(&left->hit, &right->hit);
    return order ? order : COMPARE(left->stop, right->stop);
}

static bool is_call_of_itself(const CallStep *step)
{
    return !step->hit.indirect && step->hit.container == step->hit.entry->symbol.id;
}

/* A function's callers are the same in any context, which only chooses among them. */
static KnownSteps recall_steps(Walk *walk, SymbolEntry *function, Context context,
                               Direction direction)
{
    uint64_t key = direction == FORWARD ? context_key(function, context) : ~function->symbol.id;
    uint32_t index = map_get(&walk->known_by_key, key);
    if (index != NONE)
        return walk->known.items[index];
    StepFinder finder = {.walk = walk, .query = walk->flow.query};
    if (direction == FORWARD)
        add_callees(&finder, function, context);
    else
        add_callers(&finder, function);
    KnownSteps known = {.steps = finder.steps};
    vector_sort(&known.steps, step_compare);
    for (size_t i = 0; direction == BACKWARD && i < known.steps.count; i++) {
        const CallStep *step = &known.steps.items[i];
        chains_add(&known.by_call, is_call_of_itself(step)
                                       ? CALL_OF_ITSELF
                                       : call_key(step->hit.file, step->hit.offset));
    }
    map_put(&walk->known_by_key, key, (uint32_t)walk->known.count);
    vector_push(&walk->known, known);
    return known;
}

bool walk_takes_functions(Walk *walk, SymbolEntry *function)
{
    return function && !walk->is_direct &&
           flow_edges(&walk->flow, function, FORWARD)->has_arguments;
}

Context step_context(Walk *walk, const CallStep *step, Direction direction)
{
    if (direction == FORWARD && !walk_takes_functions(walk, step->next))
        return (Context){0};
    return context_admit(&walk->budget, step->next, direction, step->context);
}

static CallStep take_step(Query *query, CallStep step, Context context, Direction direction)
{
    step.next = direction == FORWARD ? step.hit.entry : entry_find(query, step.hit.container);
    if (is_call_of_itself(&step))
        step.context = context;
    else if (direction == FORWARD)
        step.context = context_enter(context, call_key(step.hit.file, step.hit.offset));
    else if (context.calls[1])
        step.context = context_leave(context);
    return step;
}

bool steps_find(Walk *walk, SymbolEntry *function, Context context, Direction direction,
                CallSteps *steps)
{
    Query *query = walk->flow.query;
    KnownSteps known = recall_steps(walk, function, context, direction);
    if (direction == FORWARD || !context.calls[0]) {
        vector_each (step, &known.steps)
            vector_push(steps, take_step(query, *step, context, direction));
        return true;
    }
    const uint64_t calls[] = {context.calls[0], CALL_OF_ITSELF};
    for (size_t i = 0; known.steps.items && i < COUNT_OF(calls); i++)
        chains_each (at, &known.by_call, calls[i])
            vector_push(steps, take_step(query, known.steps.items[at], context, direction));
    return false;
}

/* That an argument becomes a parameter goes without saying. */
static bool is_worth_telling(const FileRelation *edge)
{
    const Handover *handover = edge ? &edge->relation.handover : NULL;
    return handover && handover->to_slot != SLOT_CALLED &&
           !(slot_is_argument(handover->from_slot) && handover->to_slot == SLOT_AUTOMATIC);
}

Hit step_hit_with_via(Walk *walk, const CallStep *step)
{
    Hit hit = step->hit;
    if (!step->trail)
        return hit;
    const Stop *stops = step->trail->stops.items;
    for (uint32_t at = step->stop; at != NONE; at = stops[at].previous)
        hit.via_count += is_worth_telling(stops[at].edge);
    FileRelation *via = arena_allocate(&walk->flow.query->answers, hit.via_count, sizeof *via);
    uint32_t count = 0;
    for (uint32_t at = step->stop; at != NONE; at = stops[at].previous)
        if (is_worth_telling(stops[at].edge)) {
            via[step->trail->direction == BACKWARD ? count : hit.via_count - 1 - count] =
                *stops[at].edge;
            count++;
        }
    hit.via = via;
    return hit;
}

void walk_release(Walk *walk)
{
    vector_each (known, &walk->known) {
        vector_release(&known->steps);
        chains_release(&known->by_call);
    }
    context_budget_release(&walk->budget);
    vector_release(&walk->known);
    map_release(&walk->known_by_key);
    flow_release(&walk->flow);
}
