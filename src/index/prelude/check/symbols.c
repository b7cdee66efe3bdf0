/* The check's rules about symbols, in four steps.
 *
 * First, find the instantiations that *count*, which are those that a plain parse would have
 * made. One counts if text that the unit reads calls it, directly or through others.
 *
 * Second, check the needs. Whatever counted text uses must be declared by then in the unit's
 * order. This catches a unit that compiles only thanks to a header that it does not include.
 *
 * Third, add the destructors and virtual methods of the classes that are constructed, as libclang
 * shows no calls of those. Then check what changes the meaning of text without being used: see
 * rivals.c and influences.c.
 *
 * Last, add the instantiations that no text at all is seen to reach, such as what implicit members
 * call. As these two additions are guesses, an instantiation counts in them only when the unit has
 * all that it uses. */
#include "index/prelude/check/symbols.h"

/* The calls between parts. */
typedef struct {
    SymbolCheck *symbols;
    RowLists edges; /* by part */
    Chains instances_by_key, instances_by_owner;
    bool *is_unmet;  /* by part: an instantiation that uses something which the unit lacks */
    Numbers pending; /* parts that were reached, and whose edges are yet to be followed */
} CallGraph;

static void reach(CallGraph *graph, bool *reached, uint32_t part)
{
    if (!reached[part])
        vector_push(&graph->pending, part);
    reached[part] = true;
}

typedef enum {
    FOLLOW_CALLS, /* only the calls that libclang shows */
    FOLLOW_MET,   /* from a class to its members too, but never to a part with an unmet need */
    FOLLOW_ALL,
} Following;

/* Marks all that the pending parts lead to. */
static void follow_edges(CallGraph *graph, bool *reached, Following following)
{
    const ParseRecord *record = graph->symbols->record;
    while (graph->pending.count) {
        uint32_t part = graph->pending.items[--graph->pending.count];
        row_lists_each (at, &graph->edges, part) {
            const CallEdge *edge = &record->edges.items[at];
            if (edge->is_owner && following == FOLLOW_CALLS)
                continue;
            const Chains *targets =
                edge->is_owner ? &graph->instances_by_owner : &graph->instances_by_key;
            chains_each (target, targets, edge->target) {
                uint32_t next = record->instances.items[target].part;
                if (following != FOLLOW_MET || !graph->is_unmet[next])
                    reach(graph, reached, next);
            }
        }
    }
}

/* Counts what the pending parts lead to. */
static void count_reached(CallGraph *graph, bool *counted, Following following)
{
    follow_edges(graph, counted, following);
    vector_each (instance, &graph->symbols->record->instances)
        if (counted[instance->part])
            graph->symbols->time[instance->part] = AT_THE_END;
}

static void check_needs(CallGraph *graph)
{
    SymbolCheck *symbols = graph->symbols;
    vector_each (need, &symbols->record->needs) {
        uint32_t time = symbols->time[need->part];
        uint32_t provider = need->provider;
        if ((!time && !is_instance(symbols, need->part)) ||
            (provider == NONE ? is_declared(symbols, PLAIN_PARSE, need->symbol, need->part)
                              : precedes(symbols, PLAIN_PARSE, provider, need->part)))
            continue;
        graph->is_unmet[need->part] = true;
        if (!time)
            continue;
        Declarations declarations = record_declarations(symbols->record, need->symbol);
        provider = provider == NONE ? declarations_next(&declarations) : provider;
        check_fail(symbols->check, symbols->parts[provider].home,
                   "%s uses a declaration of %s, which the unit has not read by then",
                   path_of(symbols, need->part), path_of(symbols, provider));
    }
}

/* The last step. An instantiation that no text reaches, not even text that the unit does not
 * read, must have been made by a call that libclang does not show. */
static void count_unseen_calls(CallGraph *graph, bool *counted)
{
    size_t part_count = graph->symbols->record->trace.parts.count;
    bool *reached = memory_allocate(part_count, sizeof *reached);
    for (uint32_t part = 0; part < part_count; part++)
        if (!is_instance(graph->symbols, part))
            reach(graph, reached, part);
    follow_edges(graph, reached, FOLLOW_ALL);
    for (uint32_t part = 0; part < part_count; part++)
        if (!reached[part] && !graph->is_unmet[part])
            reach(graph, counted, part);
    count_reached(graph, counted, FOLLOW_MET);
    free(reached);
}

static void list_rows(SymbolCheck *symbols, CallGraph *graph)
{
    const ParseRecord *record = symbols->record;
    symbols->usings = row_lists_make(record->trace.names.count, record->usings.count);
    for (size_t i = 0; i < record->usings.count; i++) {
        const Using *using = &record->usings.items[i];
        row_lists_add(&symbols->usings, using->name == NONE ? using->scope : using->name, i);
    }
    symbols->outlines = row_lists_make(record->trace.names.count, record->outlines.count);
    for (size_t i = 0; i < record->outlines.count; i++)
        if (record->outlines.items[i].way == AS_INSTANCE)
            row_lists_add(&symbols->outlines, record->outlines.items[i].name, i);
    graph->edges = row_lists_make(record->trace.parts.count, record->edges.count);
    for (size_t i = 0; i < record->edges.count; i++)
        row_lists_add(&graph->edges, record->edges.items[i].part, i);
    map_reserve(&graph->instances_by_key.first, record->instances.count);
    vector_each (instance, &record->instances) {
        chains_add(&graph->instances_by_key, instance->key);
        chains_add(&graph->instances_by_owner, instance->owner);
    }
    symbols->overloads = row_lists_make(record->trace.names.count, record->overloads.count);
    for (size_t i = 0; i < record->overloads.count; i++)
        row_lists_add(&symbols->overloads, record->overloads.items[i].name, i);
}

void check_symbols(Check *check)
{
    const ParseRecord *record = check->record;
    size_t part_count = record->trace.parts.count;
    vector_fill(&check->time, part_count, 0);
    SymbolCheck symbols = {.check = check,
                           .record = record,
                           .parts = record->trace.parts.items,
                           .time = check->time.items};
    CallGraph graph = {.symbols = &symbols, .is_unmet = memory_allocate(part_count, sizeof(bool))};
    list_rows(&symbols, &graph);
    bool *counted = memory_allocate(part_count, sizeof *counted);
    for (uint32_t part = 0; part < part_count; part++)
        if (symbols.time[part])
            reach(&graph, counted, part);
    count_reached(&graph, counted, FOLLOW_CALLS);
    check_needs(&graph);
    for (uint32_t part = 0; part < part_count; part++)
        if (counted[part])
            vector_push(&graph.pending, part);
    count_reached(&graph, counted, FOLLOW_MET);
    check_rivals(&symbols);
    check_influences(&symbols);
    count_unseen_calls(&graph, counted);

    free(counted);
    free(graph.is_unmet);
    vector_release(&graph.pending);
    row_lists_release(&graph.edges);
    chains_release(&graph.instances_by_key);
    chains_release(&graph.instances_by_owner);
    row_lists_release(&symbols.usings);
    row_lists_release(&symbols.outlines);
    row_lists_release(&symbols.overloads);
}
