/* The check's rules about symbols. They compare two orders of the parts: Part.time is the order
 * of the shared parse, and Check.time, from the replay, that of a plain parse. There are four
 * steps.
 *
 * First, find the instantiations that *count*, which are those that a plain parse would have
 * made. One counts if text that the unit reads calls it, directly or through others.
 *
 * Second, check the needs. Whatever counted text uses must be declared by then in the unit's
 * order. This catches a unit that compiles only thanks to a header that it does not include.
 *
 * Third, check the overloads. If the prelude read a.h first and the unit includes b.h first, a
 * plain parse calls another function:
 *
 *     a.h:  void f(long);  inline void g() { f(1); }
 *     b.h:  void f(int);
 *
 * Last, add the instantiations whose calls libclang does not show: destructors, virtual methods,
 * and what implicit members call. Those count if their class is constructed, or if no text at
 * all is seen to reach them. As that is a guess, they count only when the unit has all that they
 * use, and they never fail it. */
#include "index/prelude/check/check.h"

#include "base/chains.h"

/* The time of instantiations, which a plain parse makes at its end. */
#define AT_THE_END (NONE - 1)

typedef struct {
    Check *check;
    const ParseRecord *record;
    const Part *parts;
    uint32_t *time; /* by part: as in Check */
    Chains edges_by_part, instances_by_key, instances_by_owner;
    bool *is_unmet;  /* by part: an instantiation that uses something which the unit lacks */
    Numbers pending; /* parts that were reached, and whose edges are yet to be followed */
} SymbolCheck;

static bool is_instance(const SymbolCheck *symbols, uint32_t part)
{
    return symbols->parts[part].home == NONE;
}

/* Whether a plain parse has read the part by that time. */
static bool is_read_by(const SymbolCheck *symbols, uint32_t provider, uint32_t time)
{
    return symbols->time[provider] && symbols->time[provider] <= time;
}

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

static const char *path_of(const SymbolCheck *symbols, uint32_t part)
{
    return is_instance(symbols, part)
               ? "an instantiation"
               : trace_index_path(&symbols->record->trace, symbols->parts[part].home);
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

/* Whether the shared parse had seen the symbol when it came to the part `user`. */
static bool was_declared_before(const SymbolCheck *symbols, SymbolId symbol, uint32_t user)
{
    Declarations declarations = record_declarations(symbols->record, symbol);
    for (uint32_t part; (part = declarations_next(&declarations)) != NONE;)
        if (symbols->parts[part].time <= symbols->parts[user].time)
            return true;
    return false;
}

/* Whether some call chose the same function with the rival in sight, which shows that the rival
 * is no better. */
static bool is_known_to_lose(const SymbolCheck *symbols, const Chains *choices, SymbolId chosen,
                             SymbolId rival)
{
    chains_each (at, choices, chosen)
        if (was_declared_before(symbols, rival, symbols->record->choices.items[at].part))
            return true;
    return false;
}

/* A using that brings the overload into the call's sight in one of the two parses only; or NULL. */
static const Using *one_sided_using(const SymbolCheck *symbols, const Chains *usings,
                                    const Overload *overload, const Overload *choice)
{
    uint32_t user = choice->part;
    const ParseRecord *record = symbols->record;
    const uint64_t keys[] = {
        overload->scope,
        using_key(overload->scope, record->trace.names.items[overload->name].hash)};
    const Using *shared = NULL;
    const Using *plain = NULL;
    for (size_t i = choice->is_qualified ? 1 : 0; i < COUNT_OF(keys); i++) {
        chains_each (at, usings, keys[i]) {
            const Using *using = &record->usings.items[at];
            if (symbols->parts[using->part].time <= symbols->parts[user].time)
                shared = using;
            if (is_read_by(symbols, using->part, symbols->time[user]))
                plain = using;
        }
    }
    if (shared && plain)
        return NULL;
    return shared ? shared : plain;
}

typedef struct {
    Chains families, choices, usings;
} OverloadIndex;

/* A call chose among the overloads that it saw in the shared parse, and `rival` is of the same
 * family. The unit fails if a plain parse would have shown the call this rival too, or if a
 * `using` opens the namespace of either function in only one of the two parses. */
static void check_rival(SymbolCheck *symbols, const OverloadIndex *index, const Overload *choice,
                        const Overload *rival)
{
    const Trace *trace = &symbols->record->trace;
    if (!(rival->in_tree || choice->in_tree) || (rival->is_generic && choice->is_generic) ||
        !is_read_by(symbols, rival->part, symbols->time[choice->part]))
        return;
    if (!was_declared_before(symbols, rival->symbol, choice->part) &&
        !is_known_to_lose(symbols, &index->choices, choice->symbol, rival->symbol))
        check_fail(symbols->check, symbols->parts[choice->part].home,
                   "%s would also see the %s of %s", path_of(symbols, choice->part),
                   trace_name_text(trace, rival->name), path_of(symbols, rival->part));
    if (choice->is_name_only || rival->scope == choice->scope ||
        is_instance(symbols, choice->part) ||
        !trace->files.items[symbols->parts[choice->part].home].in_tree)
        return;
    const Using *using = one_sided_using(symbols, &index->usings, choice, choice);
    if (!using)
        using = one_sided_using(symbols, &index->usings, rival, choice);
    if (using)
        check_fail(symbols->check,
                   symbols->parts[symbols->time[using->part] ? choice->part : using->part].home,
                   "%s would see other overloads of %s, for a using in %s",
                   path_of(symbols, choice->part), trace_name_text(trace, rival->name),
                   path_of(symbols, using->part));
}

static void check_rivals(SymbolCheck *symbols)
{
    const ParseRecord *record = symbols->record;
    OverloadIndex index = {0};
    vector_each (choice, &record->choices)
        chains_add(&index.choices, choice->symbol);
    vector_each (using, &record->usings)
        chains_add(&index.usings, using->key);
    vector_each (choice, &record->choices)
        chains_add(&index.families, choice->family);
    vector_each (rival, &record->overloads)
        chains_each (at, &index.families, symbols->time[rival->part] ? rival->family : 0)
            check_rival(symbols, &index, &record->choices.items[at], rival);
    chains_release(&index.families);
    chains_release(&index.choices);
    chains_release(&index.usings);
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
    count_unseen_calls(&symbols, counted);

    free(counted);
    free(symbols.is_unmet);
    vector_release(&symbols.pending);
    chains_release(&symbols.edges_by_part);
    chains_release(&symbols.instances_by_key);
    chains_release(&symbols.instances_by_owner);
}
