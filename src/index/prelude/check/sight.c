/* Which declarations each of the two parses can see at a part, and which header is to blame if
 * they differ.
 *
 * The remedy for a difference is a prelude without some header. Of the two headers whose order
 * differs, that must be the one which the shared parse read too early: dropping the other would
 * still leave it first. */
#include "index/prelude/check/symbols.h"

bool is_declared(const SymbolCheck *symbols, WhichParse parse, SymbolId symbol, uint32_t user)
{
    Declarations declarations = record_declarations(symbols->record, symbol);
    for (uint32_t part; (part = declarations_next(&declarations)) != NONE;)
        if (precedes(symbols, parse, part, user))
            return true;
    return false;
}

/* Whether a lookup passes through the namespace on its way out. */
static bool passes_through(const Trace *trace, uint32_t scope, Viewpoint viewpoint)
{
    if (scope == viewpoint.within || viewpoint.is_qualified)
        return scope == viewpoint.within;
    const char *outer = trace_name_text(trace, scope);
    const char *inner = trace_name_text(trace, viewpoint.within);
    return !*outer || (string_starts_with(inner, outer) && inner[strlen(outer)] == ':');
}

typedef struct {
    const SymbolCheck *symbols;
    WhichParse parse;
    Viewpoint viewpoint;
    Map opened; /* the namespaces whose directives have been looked at */
} NameLookup;

static uint32_t find_directive(NameLookup *lookup, uint32_t scope);

/* Whether a `using` applies at the lookup's place: its part if so, or that of the directive
 * which makes it apply; else NONE. One in a function is taken to hold for its whole part. */
static uint32_t find_force(NameLookup *lookup, const Using *using)
{
    const SymbolCheck *symbols = lookup->symbols;
    Viewpoint viewpoint = lookup->viewpoint;
    if (!precedes(symbols, lookup->parse, using->part, viewpoint.part))
        return NONE;
    if (using->within == NONE)
        return using->part == viewpoint.part && !viewpoint.is_qualified ? using->part : NONE;
    if (passes_through(&symbols->record->trace, using->within, viewpoint))
        return using->part;
    uint32_t directive = find_directive(lookup, using->within);
    WhichParse other = lookup->parse == PLAIN_PARSE ? SHARED_PARSE : PLAIN_PARSE;
    return directive == NONE || precedes(symbols, other, using->part, viewpoint.part) ? directive
                                                                                      : using->part;
}

static uint32_t find_directive(NameLookup *lookup, uint32_t scope)
{
    const SymbolCheck *symbols = lookup->symbols;
    if (!map_add(&lookup->opened, scope))
        return NONE;
    row_lists_each (at, &symbols->usings, scope) {
        const Using *using = &symbols->record->usings.items[at];
        uint32_t part = using->name == NONE ? find_force(lookup, using) : NONE;
        if (part != NONE)
            return part;
    }
    return NONE;
}

/* A using-declaration brings in only the overloads that stand before it. */
static uint32_t find_opener(NameLookup *lookup, const Overload *overload)
{
    const SymbolCheck *symbols = lookup->symbols;
    row_lists_each (at, &symbols->usings, overload->name) {
        const Using *using = &symbols->record->usings.items[at];
        bool names_it = using->name != NONE && using->scope == overload->scope &&
                        is_declared(symbols, lookup->parse, overload->symbol, using->part);
        uint32_t part = names_it ? find_force(lookup, using) : NONE;
        if (part != NONE)
            return part;
    }
    return find_directive(lookup, overload->scope);
}

uint32_t find_by_name(const SymbolCheck *symbols, WhichParse parse, const Overload *overload,
                      Viewpoint viewpoint)
{
    if (!precedes(symbols, parse, overload->part, viewpoint.part) &&
        !is_declared(symbols, parse, overload->symbol, viewpoint.part))
        return NONE;
    if (passes_through(&symbols->record->trace, overload->scope, viewpoint))
        return overload->part;
    NameLookup lookup = {symbols, parse, viewpoint, {0}};
    uint32_t opener = find_opener(&lookup, overload);
    map_release(&lookup.opened);
    return opener;
}

/* A directive shows its names in the innermost namespace that is around both it and them. */
bool is_hidden(const SymbolCheck *symbols, WhichParse parse, const Overload *overload,
               Viewpoint viewpoint)
{
    const ParseRecord *record = symbols->record;
    row_lists_each (at, &symbols->usings, overload->name)
        if (record->usings.items[at].scope == overload->scope)
            return false;
    row_lists_each (at, &symbols->overloads, overload->name) {
        const Overload *inner = &record->overloads.items[at];
        if (!viewpoint.is_qualified && !inner->is_name_only && !inner->is_friend &&
            inner->part != viewpoint.part &&
            precedes(symbols, parse, inner->part, viewpoint.part) &&
            passes_through(&record->trace, inner->scope, viewpoint) &&
            !passes_through(&record->trace, inner->scope, (Viewpoint){.within = overload->scope}))
            return true;
    }
    return false;
}

uint32_t blame_for_lookup(const SymbolCheck *symbols, WhichParse finding, const Overload *overload,
                          Viewpoint viewpoint)
{
    uint32_t opener = find_by_name(symbols, finding, overload, viewpoint);
    if (finding == SHARED_PARSE)
        return precedes(symbols, PLAIN_PARSE, opener, viewpoint.part) ? overload->part : opener;
    bool were_in_time = precedes(symbols, SHARED_PARSE, opener, viewpoint.part) &&
                        precedes(symbols, SHARED_PARSE, overload->part, viewpoint.part);
    return were_in_time ? opener : viewpoint.part;
}

/* The earliest part that calls an instantiation, if that is earlier than it; else NONE. */
static uint32_t first_caller(const SymbolCheck *symbols, uint32_t part)
{
    const ParseRecord *record = symbols->record;
    Instance callee = {0};
    vector_each (instance, &record->instances)
        if (instance->part == part)
            callee = *instance;
    uint32_t first = part;
    vector_each (edge, &record->edges)
        if (edge->target == (edge->is_owner ? callee.owner : callee.key))
            first = MIN(first, edge->part);
    return first == part ? NONE : first;
}

uint32_t culprit_of(const SymbolCheck *symbols, uint32_t part)
{
    while (part != NONE && is_instance(symbols, part))
        part = first_caller(symbols, part);
    return part == NONE ? NONE : symbols->parts[part].home;
}
