/* The check's rule about overloads. If the prelude read a.h first and the unit includes b.h first,
 * a plain parse calls another function:
 *
 *     a.h:  void f(long);  inline void g() { f(1); }
 *     b.h:  void f(int);
 *
 * A call finds a function in two ways. Its name finds what stands before the call's text, in the
 * namespaces around that or opened by a using. Its arguments find what stands in their classes'
 * namespaces by the time of the call, which for an instantiation is the end. The unit fails if
 * only a plain parse finds a rival, or only the shared parse finds the chosen function. */
#include "index/prelude/check/symbols.h"

typedef struct {
    SymbolCheck *symbols;
    const ParseRecord *record;
    RowLists overloads, choices; /* by name */
    Map library_namespaces; /* those in which a header outside the tree has a class or a template */
} RivalCheck;

/* The text of an instantiation is that of its template. */
static Viewpoint text_viewpoint(const SymbolCheck *symbols, const CallChoice *choice)
{
    Viewpoint viewpoint = choice->viewpoint;
    if (!choice->written_in)
        return viewpoint;
    Declarations declarations = record_declarations(symbols->record, choice->written_in);
    uint32_t part = declarations_next(&declarations);
    viewpoint.part = part == NONE ? viewpoint.part : part;
    return viewpoint;
}

static bool was_found_by_arguments(const SymbolCheck *symbols, const CallChoice *choice,
                                   const Overload *rival)
{
    return rival->is_found_by_arguments && !choice->is_converted &&
           !choice->viewpoint.is_qualified &&
           is_declared(symbols, SHARED_PARSE, rival->symbol, choice->viewpoint.part);
}

/* Whether the shared parse surely showed the rival to the call. */
static bool was_found(const SymbolCheck *symbols, const CallChoice *choice, const Overload *rival)
{
    return was_found_by_arguments(symbols, choice, rival) ||
           find_by_name(symbols, SHARED_PARSE, rival, text_viewpoint(symbols, choice)) != NONE;
}

/* Whether some call with such arguments chose the same function with the rival in sight, which
 * shows that the rival is no better. */
static bool is_known_to_lose(const RivalCheck *check, const CallChoice *choice,
                             const Overload *rival)
{
    row_lists_each (at, &check->choices, choice->name) {
        const CallChoice *other = &check->record->choices.items[at];
        /* Within one part, it is not known which came first. */
        if (other->key == choice->key && other->is_reversed == choice->is_reversed &&
            other->viewpoint.part != rival->part && was_found(check->symbols, other, rival))
            return true;
    }
    return false;
}

static inline bool could_take(const Overload *rival, uint32_t takes, size_t position)
{
    if (rival->takes[position] == takes || rival->takes[position] == TAKES_ANYTHING)
        return true;
    if (takes == TAKES_CONVERSION || takes == TAKES_FORMLESS)
        return !(rival->deduced >> position & 1);
    return takes == TAKES_ANYTHING;
}

static bool has_conversions(const SymbolCheck *symbols, const CallChoice *choice,
                            const Overload *rival)
{
    for (size_t i = 0; i < MIN(choice->count, COMPARED_PARAMETERS); i++) {
        Declarations conversions =
            record_declarations(symbols->record, conversion_key(rival->takes[i]));
        if (choice->takes[i] == TAKES_CONVERSION && rival->takes[i] >= TAKES_NAME &&
            declarations_next(&conversions) == NONE)
            return false;
    }
    return true;
}

static bool could_take_call(const Overload *rival, const CallChoice *choice)
{
    for (size_t i = 0; i < MIN(choice->count, COMPARED_PARAMETERS); i++)
        if (!could_take(rival, choice->takes[i], i))
            return false;
    return rival->fewest <= choice->count && choice->count <= rival->most &&
           !(rival->pointers & ~choice->pointers) && !(rival->is_generic && choice->beats_generic);
}

static bool has_enumerator(const SymbolCheck *symbols, const CallChoice *choice, uint32_t name)
{
    for (size_t i = 0; i < choice->count; i++)
        if (choice->takes[i] == TAKES_ANYTHING ||
            is_declared(symbols, SHARED_PARSE, enumerator_key(choice->takes[i], name),
                        choice->viewpoint.part))
            return true;
    return false;
}

/* The arguments' classes are complete at the call, or else tell a condition nothing. So they lack
 * any member or base whose name the shared parse has not declared by then. */
static bool may_have_members(const SymbolCheck *symbols, Condition condition,
                             const CallChoice *choice)
{
    uint32_t user = choice->viewpoint.part;
    if (choice->lacks_classes)
        return condition.base == NONE &&
               (condition.member == NONE || has_enumerator(symbols, choice, condition.member));
    if (condition.member != NONE &&
        !is_declared(symbols, SHARED_PARSE, member_key(condition.member), user))
        return false;
    if (condition.base == NONE)
        return true;
    /* A name that no class has at all may be an alias. */
    Declarations classes = record_declarations(symbols->record, class_key(condition.base));
    return declarations_next(&classes) == NONE ||
           is_declared(symbols, SHARED_PARSE, class_key(condition.base), user);
}

/* Whether a specialization is for no class at all, or for one that the call has. */
static bool may_be_for_arguments(const Trace *trace, const Guard *guard, const CallChoice *choice)
{
    for (size_t i = 0; i < GUARDED_CLASSES && guard->classes[i] != NONE; i++) {
        Slice class = slice_of(trace_name_text(trace, guard->classes[i]));
        for (size_t j = 0; j < MIN(choice->count, COMPARED_PARAMETERS); j++)
            if (choice->takes[j] == TAKES_ANYTHING ||
                (choice->takes[j] >= TAKES_NAME &&
                 slice_ends_with(class, trace_name_text(trace, choice->takes[j] - TAKES_NAME))))
                return true;
    }
    /* A list of three may have been cut short. */
    return guard->classes[0] == NONE || guard->classes[GUARDED_CLASSES - 1] != NONE;
}

static bool may_meet_condition(const SymbolCheck *symbols, const CallChoice *choice,
                               Condition condition)
{
    if (!may_have_members(symbols, condition, choice))
        return false;
    if (condition.trait == NONE || !symbols->outlines.first[condition.trait])
        return true;
    row_lists_each (at, &symbols->outlines, condition.trait) {
        const TemplateOutline *form = &symbols->record->outlines.items[at];
        if (!form->is_false &&
            may_be_for_arguments(&symbols->record->trace, &form->guard, choice) &&
            may_have_members(symbols, form->guard.condition, choice))
            return true;
    }
    return false;
}

static void fail(SymbolCheck *symbols, uint32_t too_early, uint32_t user, const char *sees,
                 const Overload *overload)
{
    check_fail(symbols->check, culprit_of(symbols, too_early), "%s would %s the %s of %s",
               path_of(symbols, user), sees,
               trace_name_text(&symbols->record->trace, overload->name),
               path_of(symbols, overload->part));
}

/* Whether the lookup of the name finds the function in the one parse and not in the other. */
static bool is_found_only_in(const SymbolCheck *symbols, WhichParse parse, const Overload *overload,
                             Viewpoint text)
{
    WhichParse other = parse == PLAIN_PARSE ? SHARED_PARSE : PLAIN_PARSE;
    return find_by_name(symbols, other, overload, text) == NONE &&
           find_by_name(symbols, parse, overload, text) != NONE;
}

static void check_chosen(SymbolCheck *symbols, const CallChoice *choice, const Overload *chosen,
                         Viewpoint text)
{
    if (!choice->is_found_by_arguments && !was_found_by_arguments(symbols, choice, chosen) &&
        is_found_only_in(symbols, SHARED_PARSE, chosen, text))
        fail(symbols, blame_for_lookup(symbols, SHARED_PARSE, chosen, text), text.part, "not see",
             chosen);
}

/* A library's own text knows no class of the tree's namespaces. */
static bool may_be_associated(const RivalCheck *check, const CallChoice *choice, uint32_t scope)
{
    uint32_t user = choice->viewpoint.part;
    return namespace_set_may_have(choice->associated, &check->record->trace, scope) &&
           (is_instance(check->symbols, user) || is_tree_text(check->symbols, user) ||
            map_has(&check->library_namespaces, scope));
}

static void check_rival(RivalCheck *check, const CallChoice *choice, const Overload *rival,
                        Viewpoint text)
{
    SymbolCheck *symbols = check->symbols;
    uint32_t user = choice->viewpoint.part;
    if (!precedes(symbols, PLAIN_PARSE, rival->part, user))
        return;
    bool is_late = !precedes(symbols, SHARED_PARSE, rival->part, user);
    if (!is_late && rival->is_found_by_arguments && !choice->is_converted &&
        !choice->viewpoint.is_qualified)
        return;
    bool by_arguments = is_late && may_be_associated(check, choice, rival->scope) &&
                        !is_declared(symbols, SHARED_PARSE, rival->symbol, user);
    if ((!by_arguments && (!is_found_only_in(symbols, PLAIN_PARSE, rival, text) ||
                           is_hidden(symbols, PLAIN_PARSE, rival, text))) ||
        !has_conversions(symbols, choice, rival) ||
        !may_meet_condition(symbols, choice, rival->condition) ||
        is_known_to_lose(check, choice, rival))
        return;
    if (by_arguments)
        fail(symbols, user, user, "also see", rival);
    else
        fail(symbols, blame_for_lookup(symbols, PLAIN_PARSE, rival, text), text.part, "also see",
             rival);
}

/* An operator!= keeps its operator== from being reversed, so it also matters if it goes missing. */
static void check_reversal(SymbolCheck *symbols, const CallChoice *choice, const Overload *rival)
{
    uint32_t user = choice->viewpoint.part;
    if (rival->in_tree && precedes(symbols, SHARED_PARSE, rival->part, user) &&
        string_equal(trace_name_text(&symbols->record->trace, rival->name), "operator!=") &&
        !is_declared(symbols, PLAIN_PARSE, rival->symbol, user) &&
        may_meet_condition(symbols, choice, rival->condition))
        fail(symbols, rival->part, user, "not see", rival);
}

/* A name that a plain parse has in an inner namespace would hide the one that was found. */
static void check_hider(RivalCheck *check, const CallChoice *miss, const Overload *hider)
{
    SymbolCheck *symbols = check->symbols;
    uint32_t user = miss->viewpoint.part;
    if (hider->scope == miss->viewpoint.within &&
        precedes(symbols, PLAIN_PARSE, hider->part, user) &&
        !is_declared(symbols, SHARED_PARSE, hider->symbol, user) &&
        !is_known_to_lose(check, miss, hider))
        fail(symbols, user, user, "also see", hider);
}

static void check_choice(RivalCheck *check, const CallChoice *choice)
{
    Viewpoint text = {.part = NONE};
    row_lists_each (at, &check->overloads, choice->name) {
        const Overload *other = &check->record->overloads.items[at];
        if (other->is_name_only != choice->is_name_only || !(other->in_tree || choice->in_tree))
            continue;
        if (choice->is_name_only) {
            check_hider(check, choice, other);
            continue;
        }
        if (other->symbol != choice->chosen && !could_take_call(other, choice))
            continue;
        if (text.part == NONE)
            text = text_viewpoint(check->symbols, choice);
        if (other->symbol == choice->chosen)
            check_chosen(check->symbols, choice, other, text);
        else
            check_rival(check, choice, other, text);
        if (choice->is_reversed)
            check_reversal(check->symbols, choice, other);
    }
}

void check_rivals(SymbolCheck *symbols)
{
    const ParseRecord *record = symbols->record;
    size_t names = record->trace.names.count;
    RivalCheck check = {symbols,
                        record,
                        row_lists_make(names, record->overloads.count),
                        row_lists_make(names, record->choices.count),
                        {0}};
    vector_each (outline, &record->outlines)
        if (!outline->in_tree)
            map_add(&check.library_namespaces, outline->within);
    bool reverses = false;
    for (size_t i = 0; i < record->choices.count; i++) {
        row_lists_add(&check.choices, record->choices.items[i].name, i);
        reverses |= record->choices.items[i].is_reversed;
    }
    for (size_t i = 0; i < record->overloads.count; i++) {
        const Overload *overload = &record->overloads.items[i];
        if (!overload->is_friend && (symbols->time[overload->part] || reverses))
            row_lists_add(&check.overloads, overload->name, i);
    }
    vector_each (choice, &record->choices)
        if (symbols->time[choice->viewpoint.part])
            check_choice(&check, choice);
    row_lists_release(&check.overloads);
    row_lists_release(&check.choices);
    map_release(&check.library_namespaces);
}
