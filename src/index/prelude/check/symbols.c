/* The check's rules about symbols, in four steps.
 *
 * First, find the instantiations that *count*, which are those that a plain parse would have
 * made. One counts if text that the unit reads calls it, directly or through others.
 *
 * Second, check the needs. Whatever counted text uses must be declared by then in the unit's
 * order. This catches a unit that compiles only thanks to a header that it does not include.
 *
 * Third, check what changes the meaning of text without being used: see rivals.c and influences.c.
 *
 * Last, add the instantiations whose calls libclang does not show: destructors, virtual methods,
 * and what implicit members call. Those count if their class is constructed, or if no text at
 * all is seen to reach them. As that is a guess, they count only when the unit has all that they
 * use, and they never fail it. */
#include "index/prelude/check/symbols.h"

/* Whether a plain parse has a declaration for the need by that time. If not, `provider` is a
 * part that has one. */
static bool is_met(const SymbolCheck *symbols, const Need *need, uint32_t time, uint32_t *provider)
{
    if ((*provider = need->provider) != NONE && is_read_by(symbols, *provider, time))
        return true;
    if (*provider != NONE)
        return false;
    Declarations declarations = record_declarations(symbols->record, need->symbol);
    for (uint32_t part; (part = declarations_next(&declarations)) != NONE; *provider = part)
        if (is_read_by(symbols, part, time))
            return true;
    return false;
}

static void reach(SymbolCheck *symbols, bool *reached, uint32_t part)
{
    if (!reached[part])
        vector_push(&symbols->pending, part);
    reached[part] = true;
}

typedef enum {
    FOLLOW_CALLS, /* only the calls that libclang shows */
    FOLLOW_MET,   /* from a class to its members too, but never to a part with an unmet need */
    FOLLOW_ALL,
} Following;

/* Marks all that the pending parts lead to. */
static void follow_edges(SymbolCheck *symbols, bool *reached, Following following)
{
    const ParseRecord *record = symbols->record;
    while (symbols->pending.count) {
        uint32_t part = symbols->pending.items[--symbols->pending.count];
        chains_each (at, &symbols->edges_by_part, part) {
            const CallEdge *edge = &record->edges.items[at];
            if (edge->is_owner && following == FOLLOW_CALLS)
                continue;
            const Chains *targets =
                edge->is_owner ? &symbols->instances_by_owner : &symbols->instances_by_key;
            chains_each (target, targets, edge->target) {
                uint32_t next = record->instances.items[target].part;
                if (following != FOLLOW_MET || !symbols->is_unmet[next])
                    reach(symbols, reached, next);
            }
        }
    }
}

static void count_reached(SymbolCheck *symbols, const bool *reached)
{
    vector_each (instance, &symbols->record->instances)
        if (reached[instance->part])
            symbols->time[instance->part] = AT_THE_END;
}

static void check_needs(SymbolCheck *symbols)
{
    vector_each (need, &symbols->record->needs) {
        uint32_t time = symbols->time[need->part];
        uint32_t provider = NONE;
        if ((!time && !is_instance(symbols, need->part)) ||
            is_met(symbols, need, time ? time : AT_THE_END, &provider))
            continue;
        symbols->is_unmet[need->part] = true;
        if (time)
            check_fail(symbols->check, symbols->parts[provider].home,
                       "%s uses a declaration of %s, which the unit has not read by then",
                       path_of(symbols, need->part), path_of(symbols, provider));
    }
}

/* The last step. An instantiation that no text reaches, not even text that the unit does not
 * read, must have been made by a call that libclang does not show. */
static void count_unseen_calls(SymbolCheck *symbols, bool *counted)
{
    size_t part_count = symbols->record->trace.parts.count;
    bool *reached = memory_allocate(part_count, sizeof *reached);
    for (uint32_t part = 0; part < part_count; part++)
        if (!is_instance(symbols, part))
            reach(symbols, reached, part);
    follow_edges(symbols, reached, FOLLOW_ALL);
    for (uint32_t part = 0; part < part_count; part++) {
        if (counted[part])
            vector_push(&symbols->pending, part);
        else if (!reached[part] && !symbols->is_unmet[part])
            reach(symbols, counted, part);
    }
    follow_edges(symbols, counted, FOLLOW_MET);
    count_reached(symbols, counted);
    free(reached);
}

void check_symbols(Check *check)
{
    const ParseRecord *record = check->record;
    size_t part_count = record->trace.parts.count;
    vector_fill(&check->time, part_count, 0);
    SymbolCheck symbols = {.check = check,
                           .record = record,
                           .parts = record->trace.parts.items,
                           .time = check->time.items,
                           .is_unmet = memory_allocate(part_count, sizeof(bool))};
    vector_each (edge, &record->edges)
        chains_add(&symbols.edges_by_part, edge->part);
    vector_each (instance, &record->instances) {
        chains_add(&symbols.instances_by_key, instance->key);
        chains_add(&symbols.instances_by_owner, instance->owner);
    }
    bool *counted = memory_allocate(part_count, sizeof *counted);
    for (uint32_t part = 0; part < part_count; part++)
        if (symbols.time[part])
            reach(&symbols, counted, part);
    follow_edges(&symbols, counted, FOLLOW_CALLS);
    count_reached(&symbols, counted);
    check_needs(&symbols);
    check_rivals(&symbols);
    check_influences(&symbols);
    count_unseen_calls(&symbols, counted);

    free(counted);
    free(symbols.is_unmet);
    vector_release(&symbols.pending);
    chains_release(&symbols.edges_by_part);
    chains_release(&symbols.instances_by_key);
    chains_release(&symbols.instances_by_owner);
}
