/* The check's rule about overloads. If the prelude read a.h first and the unit includes b.h first,
 * a plain parse calls another function:
 *
 *     a.h:  void f(long);  inline void g() { f(1); }
 *     b.h:  void f(int);
 */
#include "index/prelude/check/symbols.h"

/* Whether the shared parse had seen the symbol when it came to the part `user`. */
static bool was_declared_before(const SymbolCheck *symbols, SymbolId symbol, uint32_t user)
{
    Declarations declarations = record_declarations(symbols->record, symbol);
    for (uint32_t part; (part = declarations_next(&declarations)) != NONE;)
        if (was_read_before(symbols, part, user))
            return true;
    return false;
}

/* Whether some call with such arguments chose the same function with the rival in sight, which
 * shows that the rival is no better. */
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
    if (overload->scope == choice->within || overload->is_found_by_arguments)
        return NULL;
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
            if (was_read_before(symbols, using->part, user))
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

static bool could_take_call(const Overload *rival, const Overload *choice)
{
    bool has_class = choice->takes[0] >= TAKES_NAME || choice->takes[1] >= TAKES_NAME;
    if (rival->is_conditional && (has_class || choice->is_built_in))
        return false;
    if (choice->most < rival->fewest || choice->most > rival->most)
        return false;
    for (size_t i = 0; i < MIN(choice->most, COMPARED_PARAMETERS); i++)
        if (rival->takes[i] != choice->takes[i] && rival->takes[i] != TAKES_ANYTHING &&
            choice->takes[i] != TAKES_ANYTHING)
            return false;
    return (rival->in_tree || choice->in_tree) && !(rival->is_generic && choice->is_generic);
}

static bool is_declared_by(const SymbolCheck *symbols, SymbolId symbol, uint32_t time)
{
    Declarations declarations = record_declarations(symbols->record, symbol);
    for (uint32_t part; (part = declarations_next(&declarations)) != NONE;)
        if (is_read_by(symbols, part, time))
            return true;
    return false;
}

/* Unless its arguments lead to it, an instantiation sees only what its template's text saw. */
static void check_sight_of_template(SymbolCheck *symbols, const Overload *choice,
                                    const Overload *rival)
{
    Declarations declarations = record_declarations(symbols->record, choice->written_in);
    for (uint32_t part; (part = declarations_next(&declarations)) != NONE;)
        if (symbols->time[part] && is_declared_by(symbols, rival->symbol, symbols->time[part]) !=
                                       was_declared_before(symbols, rival->symbol, part))
            check_fail(symbols->check, symbols->parts[part].home,
                       "a template of %s would see other overloads of %s", path_of(symbols, part),
                       trace_name_text(&symbols->record->trace, rival->name));
}

/* Whether a call that names its namespace could find the rival there. */
static bool is_in_named_scope(const SymbolCheck *symbols, const Chains *usings,
                              const Overload *choice, const Overload *rival)
{
    uint64_t name = symbols->record->trace.names.items[rival->name].hash;
    return rival->scope == choice->scope || map_has(&usings->first, using_key(rival->scope, name));
}

/* A call chose among the overloads that it saw in the shared parse, and `rival` is of the same
 * family. The unit fails if a plain parse would have shown the call this rival too, or if a
 * `using` opens the namespace of either function in only one of the two parses. */
static void check_rival(SymbolCheck *symbols, const OverloadIndex *index, const Overload *choice,
                        const Overload *rival)
{
    const Trace *trace = &symbols->record->trace;
    if (!is_read_by(symbols, rival->part, symbols->time[choice->part]) ||
        !could_take_call(rival, choice) ||
        (choice->is_qualified && !is_in_named_scope(symbols, &index->usings, choice, rival)))
        return;
    if (is_instance(symbols, choice->part) && rival->in_tree && !rival->is_found_by_arguments) {
        check_sight_of_template(symbols, choice, rival);
        if (choice->takes[0] < TAKES_NAME && choice->takes[1] < TAKES_NAME)
            return;
    }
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

void check_rivals(SymbolCheck *symbols)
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
