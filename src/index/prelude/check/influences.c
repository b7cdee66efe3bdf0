/* The check's rule about what templates see. Here the unit lacks small.h, so its Store<Key> has
 * another base than it has on a prelude with that header:
 *
 *     store.h:  template <class T> struct Store : Chosen<is_small<T>::value> {};
 *     small.h:  template <> struct is_small<Key> : True {};
 *
 * libclang does not show that. So the unit fails if Key may flow from one of its uses to the name
 * is_small (see flow.h), at a point where only one of the two parses has read small.h. It also
 * fails if the prelude made such a use before small.h came, as the compiler keeps the result.
 *
 * The influences are taken by their *aim*: the name of the specializations or of the overloads, or
 * for the definitions of classes all that probes. */
#include "index/prelude/check/flow.h"

#include "text/lexer.h"

/* An influence of the current aim that may make a difference to this unit. */
typedef struct {
    const Influence *influence;
    uint32_t first_time; /* in the shared parse, of a class that it needs */
    bool changes_lookup; /* for some template that tries its name */
    bool has_failed;
    const TemplateUse *early; /* only the prelude has this use, and without the influence */
} Suspect;

typedef struct {
    SymbolCheck *symbols;
    const ParseRecord *record;
    ClassFlow flow;
    RowLists uses;        /* by name */
    RowLists by_aim;      /* specializations and overloads, by name */
    RowLists definitions; /* by class */
    VECTOR(Suspect) suspects;
    const TemplateUse *followed;
    Map verdicts; /* by use_key: whether any suspect may apply to such a use */
} InfluenceCheck;

/* Equal for uses that flow alike. */
static uint64_t use_key(const InfluenceCheck *check, const TemplateUse *use)
{
    return map_pair((use->given * 2) + is_tree_text(check->symbols, use->part),
                    (use->name * (AS_ANYTHING + 1)) + use->way);
}

static void follow(InfluenceCheck *check, const TemplateUse *use, bool at_any_time)
{
    const TemplateUse *last = check->followed;
    if (!last || use_key(check, last) != use_key(check, use) ||
        check->flow.horizon != (at_any_time ? NONE : use->part))
        flow_follow(&check->flow, use, at_any_time);
    check->followed = use;
}

static bool tries(const InfluenceCheck *check, uint32_t outline, uint32_t name)
{
    row_lists_each (at, &check->flow.live_links, outline) {
        const NameLink *link = &check->record->links.items[at];
        if (link->kind == LINK_USES && link->name == name && (link->ways & AS_TRIAL))
            return true;
    }
    return false;
}

/* The standard forbids adding an overload to std, so its library cannot count on finding one. */
static bool is_out_of_reach(const InfluenceCheck *check, const Influence *influence)
{
    const ParseRecord *record = check->record;
    if (influence->kind != INFLUENCE_OVERLOAD ||
        !string_equal(
            trace_name_text(&record->trace, record->overloads.items[influence->overload].scope),
            "std"))
        return false;
    vector_each (outline, &check->flow.reached)
        if (record->outlines.items[*outline].in_tree && tries(check, *outline, influence->name))
            return false;
    return true;
}

/* For the followed use. Without a `user`, this is what may hold for any part that has that use. */
static bool may_apply(const InfluenceCheck *check, const Influence *influence, uint32_t user)
{
    unsigned way = influence->kind == INFLUENCE_OVERLOAD ? AS_TRIAL : AS_INSTANCE;
    return (check->flow.names[influence->name].used & way) && !is_out_of_reach(check, influence) &&
           may_take_classes(&check->flow, influence, user);
}

static bool is_in_namespace(const ClassFlow *flow, uint32_t class, uint32_t scope)
{
    return flow_has(flow, class) && flow_namespace_of(flow, class) == scope;
}

static bool may_be_found_by_arguments(const ClassFlow *flow, const Overload *overload)
{
    vector_each (class, &flow->present)
        if (is_in_namespace(flow, *class, overload->scope))
            return true;
    return flow_has(flow, flow->any_class);
}

/* Whether any call that the overload can take has a class of its namespace. */
static bool must_be_found_by_arguments(const InfluenceCheck *check, const Influence *influence,
                                       const Overload *overload)
{
    const Guard *guard = &influence->guard;
    for (unsigned i = 0; i < GUARDED_CLASSES && guard->classes[i] != NONE; i++)
        if (is_in_namespace(&check->flow, guard->classes[i], overload->scope) &&
            !((guard->nullable >> i & 1) && flow_has(&check->flow, check->flow.null_pointer)) &&
            !((guard->convertible >> i & 1) &&
              may_be_converted_to(&check->flow, influence, guard->classes[i], NONE, true)))
            return true;
    return false;
}

/* A template finds an overload by name only if that stands before it. Gives the part to blame if
 * that differs for one of the outlines, or else NONE. */
static uint32_t find_changed_lookup(const InfluenceCheck *check, const Influence *influence,
                                    const Numbers *outlines)
{
    const SymbolCheck *symbols = check->symbols;
    const Overload *overload = &check->record->overloads.items[influence->overload];
    vector_each (index, outlines) {
        const TemplateOutline *outline = &check->record->outlines.items[*index];
        if (!symbols->time[outline->part] || !tries(check, *index, influence->name))
            continue;
        Viewpoint text = {outline->within, outline->part, false};
        bool was_found = find_by_name(symbols, SHARED_PARSE, overload, text) != NONE;
        WhichParse finding = was_found ? SHARED_PARSE : PLAIN_PARSE;
        if (was_found != (find_by_name(symbols, PLAIN_PARSE, overload, text) != NONE) &&
            !is_hidden(symbols, finding, overload, text))
            return blame_for_lookup(symbols, finding, overload, text);
    }
    return NONE;
}

static void fail(SymbolCheck *symbols, const Influence *influence, const TemplateUse *use,
                 uint32_t too_early)
{
    const Trace *trace = &symbols->record->trace;
    const char *name = trace_name_text(trace, use->name);
    const char *changer = trace_name_text(trace, influence->name);
    bool is_unary =
        string_starts_with(changer, "operator") && !is_word_byte(changer[strlen("operator")]);
    check_fail(symbols->check, culprit_of(symbols, too_early),
               "%s uses %.*s, which the %.*s of %s may change", path_of(symbols, use->part),
               (int)strcspn(name, "{"), name, (int)strcspn(changer, is_unary ? UNARY_MARK : ""),
               changer, path_of(symbols, influence->part));
}

static bool is_seen(const SymbolCheck *symbols, WhichParse parse, const Influence *influence,
                    uint32_t user)
{
    return precedes(symbols, parse, influence->part, user) ||
           (influence->kind == INFLUENCE_OVERLOAD &&
            is_declared(symbols, parse,
                        symbols->record->overloads.items[influence->overload].symbol, user));
}

typedef enum {
    TIMING_HARMLESS,
    TIMING_DIFFERS, /* the unit has the use, and only one parse has read the influence by then */
    TIMING_EARLY,   /* only the prelude has the use, before an influence that the unit has too */
    TIMING_SEES,    /* the unit has the use, and both parses have read the influence by then */
} Timing;

static Timing timing_of(const SymbolCheck *symbols, const Influence *influence, uint32_t user)
{
    bool was_seen = precedes(symbols, SHARED_PARSE, influence->part, user);
    if (!was_seen && influence->must_come_first)
        return TIMING_HARMLESS;
    if (!symbols->time[user])
        return !was_seen && symbols->time[influence->part] ? TIMING_EARLY : TIMING_HARMLESS;
    if (was_seen != precedes(symbols, PLAIN_PARSE, influence->part, user))
        return TIMING_DIFFERS;
    return was_seen ? TIMING_SEES : TIMING_HARMLESS;
}

static uint32_t too_early_of(const SymbolCheck *symbols, const Influence *influence, uint32_t user)
{
    return precedes(symbols, SHARED_PARSE, influence->part, user) ? influence->part : user;
}

/* ---- Specializations and overloads ---- */

/* For the followed use, whose timing is the one that is looked for. */
static void weigh(InfluenceCheck *check, Suspect *suspect, const TemplateUse *use, Timing timing)
{
    SymbolCheck *symbols = check->symbols;
    const Influence *influence = suspect->influence;
    if (influence->kind == INFLUENCE_OVERLOAD &&
        !may_be_found_by_arguments(&check->flow,
                                   &check->record->overloads.items[influence->overload]))
        return;
    bool was_seen = is_seen(symbols, SHARED_PARSE, influence, use->part);
    if (timing == TIMING_EARLY && !was_seen) {
        suspect->early = use;
    } else if (timing == TIMING_SEES) {
        suspect->has_failed = true;
        fail(symbols, influence, suspect->early, suspect->early->part);
    } else if (timing == TIMING_DIFFERS &&
               was_seen != is_seen(symbols, PLAIN_PARSE, influence, use->part)) {
        suspect->has_failed = true;
        fail(symbols, influence, use, too_early_of(symbols, influence, use->part));
    }
}

static void weigh_lookup(InfluenceCheck *check, Suspect *suspect, const TemplateUse *use)
{
    const Influence *influence = suspect->influence;
    const Overload *overload = &check->record->overloads.items[influence->overload];
    uint32_t too_early = must_be_found_by_arguments(check, influence, overload)
                             ? NONE
                             : find_changed_lookup(check, influence, &check->flow.reached);
    suspect->has_failed = too_early != NONE;
    if (suspect->has_failed)
        fail(check->symbols, influence, use, too_early);
}

/* Follows the use, unless it is known to be harmless. */
static bool may_any_apply(InfluenceCheck *check, const TemplateUse *use)
{
    uint32_t may_any = map_get(&check->verdicts, use_key(check, use));
    if (may_any == NONE) {
        follow(check, use, true);
        may_any = false;
        vector_each (suspect, &check->suspects)
            may_any = may_any || may_apply(check, suspect->influence, NONE);
        map_put(&check->verdicts, use_key(check, use), may_any);
    }
    if (may_any)
        follow(check, use, false);
    return may_any;
}

static void weigh_use(InfluenceCheck *check, const TemplateUse *use, Timing timing)
{
    const SymbolCheck *symbols = check->symbols;
    bool is_followed = false;
    vector_each (suspect, &check->suspects) {
        if (suspect->has_failed || symbols->parts[use->part].time < suspect->first_time ||
            (suspect->early != NULL) != (timing == TIMING_SEES))
            continue;
        bool has_timing = timing_of(symbols, suspect->influence, use->part) == timing;
        bool looks_up = timing == TIMING_DIFFERS && suspect->changes_lookup;
        if (!has_timing && !looks_up)
            continue;
        if (!is_followed && !may_any_apply(check, use))
            return;
        is_followed = true;
        if (!may_apply(check, suspect->influence, use->part))
            continue;
        if (looks_up)
            weigh_lookup(check, suspect, use);
        if (has_timing && !suspect->has_failed)
            weigh(check, suspect, use, timing);
    }
}

static void weigh_uses(InfluenceCheck *check, Timing timing)
{
    check->flow.takes_unread = timing == TIMING_EARLY;
    check->followed = NULL;
    vector_each (name, &check->flow.sources) {
        row_lists_each (at, &check->uses, *name) {
            const TemplateUse *use = &check->record->template_uses.items[at];
            if ((use->way & check->flow.names[*name].leads) &&
                !check->symbols->time[use->part] == (timing == TIMING_EARLY))
                weigh_use(check, use, timing);
        }
    }
    map_release(&check->verdicts);
}

/* A use gives only classes that are declared by then. False if there is one that both parses first
 * declare together with the influence, as then no use can come between the two. */
static bool find_first_time(const InfluenceCheck *check, Suspect *suspect)
{
    const SymbolCheck *symbols = check->symbols;
    const Influence *influence = suspect->influence;
    const Guard *guard = &influence->guard;
    for (unsigned i = 0; i < GUARDED_CLASSES && guard->classes[i] != NONE; i++) {
        if ((guard->convertible | guard->nullable) >> i & 1)
            continue;
        uint32_t first = NONE;
        bool comes_with_class = true;
        row_lists_each (outline, &check->flow.outlines_of_class, guard->classes[i]) {
            uint32_t part = check->record->outlines.items[outline].part;
            first = MIN(first, symbols->parts[part].time);
            comes_with_class &= precedes(symbols, SHARED_PARSE, influence->part, part) &&
                                precedes(symbols, PLAIN_PARSE, influence->part, part);
        }
        if (first != NONE && comes_with_class && !suspect->changes_lookup)
            return false;
        suspect->first_time = first == NONE ? suspect->first_time : MAX(suspect->first_time, first);
    }
    return true;
}

/* Whether any call that the overload can take has a class of its namespace, as it is. */
static bool is_tied_to_class(const InfluenceCheck *check, const Influence *influence)
{
    const Guard *guard = &influence->guard;
    uint32_t scope = check->record->overloads.items[influence->overload].scope;
    for (unsigned i = 0; i < GUARDED_CLASSES && guard->classes[i] != NONE; i++)
        if (!((guard->convertible | guard->nullable) >> i & 1) &&
            flow_namespace_of(&check->flow, guard->classes[i]) == scope)
            return true;
    return false;
}

static void check_aim(InfluenceCheck *check, uint32_t aim, bool are_overloads)
{
    check->suspects.count = 0;
    row_lists_each (index, &check->by_aim, aim) {
        const Influence *influence = &check->record->influences.items[index];
        if ((influence->kind == INFLUENCE_OVERLOAD) == are_overloads)
            vector_push(&check->suspects, (Suspect){.influence = influence});
    }
    if (!check->suspects.count)
        return;
    flow_aim_at(&check->flow, aim, are_overloads ? AS_TRIAL : AS_INSTANCE);
    Numbers trials = {0};
    vector_each (outline, &check->flow.listed)
        if (are_overloads && tries(check, *outline, aim))
            vector_push(&trials, *outline);
    vector_each (suspect, &check->suspects)
        suspect->changes_lookup = are_overloads && !is_tied_to_class(check, suspect->influence) &&
                                  find_changed_lookup(check, suspect->influence, &trials) != NONE;
    vector_release(&trials);
    vector_keep_if(suspect, &check->suspects, find_first_time(check, suspect));
    if (!check->suspects.count)
        return;
    weigh_uses(check, TIMING_DIFFERS);
    weigh_uses(check, TIMING_EARLY);
    vector_keep_if(suspect, &check->suspects, suspect->early);
    if (check->suspects.count)
        weigh_uses(check, TIMING_SEES);
}

/* ---- Definitions ---- */

static bool has_base_beside(const InfluenceCheck *check, uint32_t class, unsigned depth)
{
    const ClassFlow *flow = &check->flow;
    row_lists_each (outline, &flow->outlines_of_class, class) {
        row_lists_each (at, &flow->members, outline) {
            const NameLink *link = &check->record->links.items[at];
            if (link->kind == LINK_YIELDS && link->ways &&
                (flow->names[link->word].presence >= PRESENT_BY_POINTER ||
                 (depth && has_base_beside(check, link->word, depth - 1))))
                return true;
        }
    }
    return false;
}

/* Whether the followed use comes to a probe by links that hand on their parameters as they are. */
static bool probes_whole(const InfluenceCheck *check, const TemplateUse *use)
{
    const ClassFlow *flow = &check->flow;
    const ParseRecord *record = check->record;
    Numbers names = {0};
    Map seen = {0};
    bool probes = false;
    vector_push(&names, use->name);
    for (size_t i = 0; i < names.count && !probes; i++) {
        row_lists_each (index, &flow->live_outlines, names.items[i]) {
            if (!flow->outlines[index].is_reached || !flow->outlines[index].leads)
                continue;
            probes |= record->outlines.items[index].probes;
            row_lists_each (at, &flow->live_links, index) {
                const NameLink *link = &record->links.items[at];
                if (link->kind == LINK_USES && link->presence && map_add(&seen, link->name))
                    vector_push(&names, link->name);
            }
        }
    }
    vector_release(&names);
    map_release(&seen);
    return probes;
}

/* A pointer to a class tells nothing of it, unless it is taken apart or converted to a base. */
static bool is_probed(InfluenceCheck *check, const TemplateUse *use, const GivenClass *given)
{
    ClassFlow *flow = &check->flow;
    follow(check, use, true);
    bool probes = false;
    bool strips = false;
    vector_each (index, &flow->reached) {
        const TemplateOutline *outline = &check->record->outlines.items[*index];
        if (!flow->outlines[*index].leads)
            continue;
        probes |= outline->probes;
        strips |=
            outline->strips && outline->in_tree && (outline->probes || outline->name == use->name);
    }
    return probes && (strips || has_base_beside(check, given->class, DEEPEST_BASE) ||
                      (given->presence == PRESENT_WHOLE && probes_whole(check, use)));
}

/* `early` has, for each definition, a use of the prelude's that probed its class before it. */
static void weigh_probe(InfluenceCheck *check, const TemplateUse *use, Map *early)
{
    SymbolCheck *symbols = check->symbols;
    const ParseRecord *record = check->record;
    for (const GivenClass *given = &record->given.items[use->given]; given->class != NONE;
         given++) {
        row_lists_each (index, &check->definitions, given->class) {
            const Influence *definition = &record->influences.items[index];
            Timing timing = timing_of(symbols, definition, use->part);
            uint32_t before = timing == TIMING_SEES ? map_get(early, index) : NONE;
            if (timing == TIMING_HARMLESS || (timing == TIMING_SEES && before == NONE) ||
                given->presence < PRESENT_WITHIN || !is_probed(check, use, given))
                continue;
            const TemplateUse *first =
                timing == TIMING_SEES ? &record->template_uses.items[before] : use;
            if (timing == TIMING_EARLY)
                map_put(early, index, (uint32_t)(use - record->template_uses.items));
            else
                fail(symbols, definition, first, too_early_of(symbols, definition, first->part));
        }
    }
}

static void check_definitions(InfluenceCheck *check)
{
    Map early = {0};
    flow_aim_at_probes(&check->flow);
    for (int are_counted = 0; are_counted <= 1; are_counted++) {
        check->flow.takes_unread = !are_counted;
        check->followed = NULL;
        vector_each (use, &check->record->template_uses)
            if ((use->way & check->flow.names[use->name].leads) &&
                (check->symbols->time[use->part] != 0) == are_counted)
                weigh_probe(check, use, &early);
    }
    map_release(&early);
}

static bool is_led_to(const InfluenceCheck *check, const Influence *influence)
{
    if (influence->kind != INFLUENCE_OVERLOAD)
        return check->flow.links_to.first[influence->name] || check->uses.first[influence->name];
    return check->flow.names[influence->name].is_tried;
}

/* Leaves out those that nothing leads to, and those that need a class which the unit lacks. */
static void list_influences(InfluenceCheck *check)
{
    const ParseRecord *record = check->record;
    flow_have_all(&check->flow);
    for (size_t i = 0; i < record->influences.count; i++) {
        const Influence *influence = &record->influences.items[i];
        uint32_t name = influence->name;
        if (influence->kind == INFLUENCE_DEFINITION)
            row_lists_add(&check->definitions, influence->guard.classes[0], i);
        else if (is_led_to(check, influence) &&
                 (influence->guard.nullable || may_take_classes(&check->flow, influence, NONE)))
            row_lists_add(&check->by_aim, name, i);
    }
}

void check_influences(SymbolCheck *symbols)
{
    const ParseRecord *record = symbols->record;
    size_t names = record->trace.names.count;
    size_t influences = record->influences.count;
    if (!influences)
        return;
    InfluenceCheck check = {.symbols = symbols,
                            .record = record,
                            .uses = row_lists_make(names, record->template_uses.count),
                            .by_aim = row_lists_make(names, influences),
                            .definitions = row_lists_make(names, influences)};
    flow_begin(&check.flow, symbols);
    for (size_t i = 0; i < record->template_uses.count; i++)
        row_lists_add(&check.uses, record->template_uses.items[i].name, i);
    list_influences(&check);
    for (uint32_t aim = 0; aim < names; aim++) {
        if (!check.by_aim.first[aim])
            continue;
        check_aim(&check, aim, false);
        check_aim(&check, aim, true);
    }
    check_definitions(&check);
    flow_end(&check.flow);
    row_lists_release(&check.uses);
    row_lists_release(&check.by_aim);
    row_lists_release(&check.definitions);
    vector_release(&check.suspects);
}
