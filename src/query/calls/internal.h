/* How calls are followed.
 *
 *     flow.c      where a function is handed on to, and what a pointer may hold
 *     steps.c     the calls of one function, or those that it makes
 *     calls.c     callers and callees to any depth
 *     chains.c    the shortest chains from one function to another
 *     graph.c     the same steps as a tree to draw
 *
 * All of them keep a *context*: the calls by which a function was entered. If `a` calls
 * `each(knock)` and `b` calls `each(ring)`, then `each` calls only `knock` in the context of a's
 * call. So `a` does not lead to `ring`, and `ring` does not lead back to `a`. A
 * function's call of itself leaves the context as it is. */
#ifndef REFSCOPE_QUERY_CALLS_INTERNAL_H
#define REFSCOPE_QUERY_CALLS_INTERNAL_H

#include "base/chains.h"
#include "base/hash.h"
#include "query/core/internal.h"

enum { CONTEXT_DEPTH = 4 };

/* The innermost call comes first. 0 stands for any call. */
typedef struct {
    uint64_t calls[CONTEXT_DEPTH];
} Context;

/* `offset` is that of the callee's name. */
static inline uint64_t call_key(const StoredFile *file, uint32_t offset)
{
    return map_pair(file->id, offset + 1);
}

static inline Context context_enter(Context outer, uint64_t call)
{
    Context context = {{call}};
    memcpy(context.calls + 1, outer.calls, sizeof context.calls - sizeof call);
    return context;
}

static inline Context context_leave(Context inner)
{
    Context context = {0};
    memcpy(context.calls, inner.calls + 1, sizeof context.calls - sizeof *context.calls);
    return context;
}

static inline uint64_t context_key(const SymbolEntry *entry, Context context)
{
    uint64_t key = entry->symbol.id;
    for (size_t i = 0; i < CONTEXT_DEPTH && context.calls[i]; i++)
        key = hash_add_number(key, context.calls[i]);
    return key;
}

/* Keeps the contexts few, which would else multiply with each layer of helpers. All zeroes is new.
 */
typedef struct {
    Map seen, counts;
} ContextBudget;

/* Once a place has had many contexts, a new one keeps only its innermost call. */
static inline Context context_admit(ContextBudget *budget, const SymbolEntry *entry, uint32_t slot,
                                    Context context)
{
    enum { MOST_NESTED = 32 };
    uint64_t key = context_key(entry, context) + slot;
    if (!context.calls[1] || map_has(&budget->seen, key))
        return context;
    uint32_t count = map_intern(&budget->counts, entry->symbol.id + slot, 0);
    if (count == MOST_NESTED)
        return (Context){{context.calls[0]}};
    map_put(&budget->counts, entry->symbol.id + slot, count + 1);
    map_add(&budget->seen, key);
    return context;
}

static inline void context_budget_release(ContextBudget *budget)
{
    map_release(&budget->seen);
    map_release(&budget->counts);
}

/* ---- flow.c ---- */

/* The relations that hand a function from one symbol, or to it. */
typedef struct {
    FileRelations all;
    Chains by_slot, by_call; /* at that symbol's end */
    FileRelations calls;     /* those to SLOT_CALLED */
    bool has_arguments;      /* at that end */
} Edges;

/* Somewhere that a function gets to, or comes from. */
typedef struct {
    SymbolEntry *entry;
    uint32_t slot;
    Context context;
    uint64_t shape;
    uint32_t previous;        /* the stop from which it was found; NONE for the first */
    const FileRelation *edge; /* by which it was; NULL from a callee's name to what that means */
} Stop;

/* What one search has found, nearest first. */
typedef struct {
    VECTOR(Stop) stops;
    Direction direction;
    bool is_complete;
} Trail;

/* Set `query`, and zero the rest. It remembers each search, and owns what it gives. */
typedef struct {
    Query *query;
    Arena arena;
    VECTOR(Edges *) edges;
    VECTOR(Trail *) trails;
    Map edges_by_key, trails_by_key;
    unsigned nesting; /* of searches, as one may need another to know what a call reaches */
} FlowGraph;

void flow_release(FlowGraph *flow);
/* FORWARD gives those from the symbol. */
const Edges *flow_edges(FlowGraph *flow, SymbolEntry *entry, Direction direction);
/* Where a search BACKWARD from a relation to SLOT_CALLED begins. It lacks the entry. */
Stop flow_start_of_call(const FileRelation *edge, Context context);
/* FORWARD: everywhere that a function, or a holder's value, gets to. BACKWARD: all that it may
 * come from. Only the entry, slot, context and shape of `start` count. */
const Trail *flow_search(FlowGraph *flow, Stop start, Direction direction);

static inline bool stop_is_function(const Stop *stop)
{
    return stop->slot == SLOT_ITSELF && kind_is_function(stop->entry->symbol.kind);
}

static inline bool stop_is_holder(const Stop *stop)
{
    return slot_is_symbol(stop->slot) && !kind_is_function(stop->entry->symbol.kind);
}

/* ---- steps.c ---- */

/* One call, seen from one of its ends. */
typedef struct {
    Hit hit;
    SymbolEntry *next;  /* the other end, or NULL for a call outside any definition */
    Context context;    /* see step_context */
    const Trail *trail; /* for a call through a pointer, with the stop that gave it; else NULL */
    uint32_t stop;
} CallStep;
typedef VECTOR(CallStep) CallSteps;

/* Set the fields down to `elsewhere`, and zero the rest. */
typedef struct {
    FlowGraph flow;
    Reach reach;
    bool is_direct;
    bool is_bare_name; /* of the function whose steps are asked for next: see SymbolList */
    Map *elsewhere;    /* or NULL */
    VECTOR(struct KnownSteps) known;
    ContextBudget budget;
    Map known_by_key;
} Walk;

void walk_release(Walk *walk);
/* Appends the calls that the function makes (FORWARD), or the calls of it (BACKWARD). One place has
 * a step for each context. It gives whether they are already in the order of step_compare. */
bool steps_find(Walk *walk, SymbolEntry *function, Context context, Direction direction,
                CallSteps *steps);
/* By place, and the plainest first. */
int step_compare(const void *left_item, const void *right_item);
/* Whether any of its parameters is used as a holder. It accepts NULL. */
bool walk_takes_functions(Walk *walk, SymbolEntry *function);
/* The context in which to go on from the step's `next`. It is empty where it could not matter, so
 * that a function that is given no functions is visited only once. */
Context step_context(Walk *walk, const CallStep *step, Direction direction);
/* The step's hit with its `via`, which lives in the answers. */
Hit step_hit_with_via(Walk *walk, const CallStep *step);

#endif
