/* The check's rule about what templates see. Here the unit lacks small.h, so its Store<Key> has
 * another base than it has on a prelude with that header:
 *
 *     store.h:  template <class T> struct Store : Chosen<is_small<T>::value> {};
 *     small.h:  template <> struct is_small<Key> : True {};
 *
 * libclang does not show that. So the unit fails if it gives Key to any template whose text leads
 * to the name is_small, at a point where only one of the two parses has read small.h. */
#include "index/prelude/check/symbols.h"

typedef struct {
    SymbolCheck *symbols;
    const ParseRecord *record;
    Chains links; /* by target */
    Chains uses;  /* by class, or for the rows without one by template */
    VECTOR(Numbers) closures;
    Map closure_by_key, closure_members;
} InfluenceCheck;

static uint64_t use_key(uint32_t template, uint32_t class)
{
    return class == NONE ? map_pair(template, NONE) : class;
}

typedef enum { BY_ANY_TEXT, BY_EXPOSING, BY_TREE_TEXT } Way;

/* The index of the closure of a name: itself, and all names that lead to it in that way. */
static uint32_t closure_of(InfluenceCheck *check, uint32_t name, Way way)
{
    uint32_t fresh = (uint32_t)check->closures.count;
    uint32_t index = map_intern(&check->closure_by_key, map_pair(name, way), fresh);
    if (index != fresh)
        return index;
    Numbers names = {0};
    vector_push(&names, name);
    map_add(&check->closure_members, map_pair(index, name));
    for (size_t i = 0; i < names.count; i++) {
        chains_each (at, &check->links, map_pair(names.items[i], way == BY_EXPOSING)) {
            const NameLink *link = &check->record->links.items[at];
            if (!link->is_only_named && (link->in_tree || way != BY_TREE_TEXT) &&
                map_add(&check->closure_members, map_pair(index, link->from)))
                vector_push(&names, link->from);
        }
    }
    vector_push(&check->closures, names);
    return index;
}

/* A library finds the tree's overloads only through their classes, and probes no incomplete one. */
static Way way_to(const Influence *influence)
{
    bool is_plain_overload = influence->kind == INFLUENCE_OVERLOAD && influence->classes[0] == NONE;
    return is_plain_overload || influence->kind == INFLUENCE_DEFINITION ? BY_TREE_TEXT
                                                                        : BY_ANY_TEXT;
}

static bool leads_to(InfluenceCheck *check, uint32_t template, uint32_t name,
                     const Influence *influence)
{
    uint32_t closure = closure_of(check, name, way_to(influence));
    return map_has(&check->closure_members, map_pair(closure, template));
}

/* What the uses that an influence applies to have shown so far. */
typedef struct {
    const Influence *influence;
    const TemplateUse *seeing; /* the unit has it, with the influence in sight */
    /* The prelude has it without the influence, and the compiler keeps the class that it made. */
    const TemplateUse *early;
    const TemplateUse *differing;
} Evidence;

/* A class comes to a template as an argument, through another class that exposes it, or from the
 * text of a template on the way, as Stream does in `decltype(make<Stream &>() << value)`. */
static bool has_second_class(InfluenceCheck *check, const TemplateUse *use,
                             const Influence *influence)
{
    if (influence->classes[1] == NONE)
        return true;
    uint32_t exposing = closure_of(check, influence->classes[1], BY_EXPOSING);
    vector_each (class, &check->closures.items[exposing]) {
        chains_each (at, &check->uses, *class) {
            const TemplateUse *other = &check->record->template_uses.items[at];
            if (other->template == use->template && other->part == use->part)
                return true;
        }
    }
    chains_each (at, &check->links, map_pair(influence->written[1], false)) {
        uint32_t naming = check->record->links.items[at].from;
        if (leads_to(check, naming, influence->name, influence) &&
            leads_to(check, use->template, naming, influence))
            return true;
    }
    return false;
}

static void weigh_uses(InfluenceCheck *check, uint64_t key, Evidence *evidence)
{
    const SymbolCheck *symbols = check->symbols;
    const Influence *influence = evidence->influence;
    chains_each (at, &check->uses, key) {
        const TemplateUse *use = &check->record->template_uses.items[at];
        uint32_t time = symbols->time[use->part];
        bool was_seen = was_read_before(symbols, influence->part, use->part);
        bool is_seen = is_read_by(symbols, influence->part, time);
        const TemplateUse **finding = NULL;
        if (time && was_seen != is_seen)
            finding = &evidence->differing;
        else if (time && is_seen)
            finding = &evidence->seeing;
        else if (!time && !was_seen)
            finding = &evidence->early;
        if (finding && !*finding && (use->is_direct || influence->kind != INFLUENCE_DEFINITION) &&
            leads_to(check, use->template, influence->name, influence) &&
            has_second_class(check, use, influence))
            *finding = use;
    }
}

/* Weighs the uses of all templates that lead to the name, whatever they are given. */
static void weigh_all_uses(InfluenceCheck *check, uint32_t name, Evidence *evidence)
{
    uint32_t closure = closure_of(check, name, way_to(evidence->influence));
    for (size_t i = 0; i < check->closures.items[closure].count; i++)
        weigh_uses(check, use_key(check->closures.items[closure].items[i], NONE), evidence);
}

/* Weighs the uses that have the first class, in the same three ways. */
static void weigh_uses_with_class(InfluenceCheck *check, Evidence *evidence)
{
    const Influence *influence = evidence->influence;
    uint32_t closure = closure_of(check, influence->classes[0], BY_EXPOSING);
    for (size_t i = 0; i < check->closures.items[closure].count; i++)
        weigh_uses(check, check->closures.items[closure].items[i], evidence);
    chains_each (at, &check->links, map_pair(influence->written[0], false)) {
        uint32_t naming = check->record->links.items[at].from;
        if (leads_to(check, naming, influence->name, influence))
            weigh_all_uses(check, naming, evidence);
    }
}

/* A use that could come out otherwise, or NULL. */
static const TemplateUse *find_changed_use(InfluenceCheck *check, const Influence *influence)
{
    Evidence evidence = {.influence = influence};
    if (influence->kind == INFLUENCE_DEFINITION || influence->is_beside_class)
        weigh_uses(check, influence->classes[0], &evidence);
    else if (influence->classes[0] == NONE)
        weigh_all_uses(check, influence->name, &evidence);
    else
        weigh_uses_with_class(check, &evidence);
    if (evidence.differing)
        return evidence.differing;
    return evidence.seeing ? evidence.early : NULL;
}

static void check_influence(InfluenceCheck *check, const Influence *influence)
{
    SymbolCheck *symbols = check->symbols;
    const Trace *trace = &check->record->trace;
    const TemplateUse *use = find_changed_use(check, influence);
    if (!use)
        return;
    bool blames_user = symbols->time[influence->part] && !is_instance(symbols, use->part);
    check_fail(symbols->check, symbols->parts[blames_user ? use->part : influence->part].home,
               "%s uses %s, which the %s of %s may change", path_of(symbols, use->part),
               trace_name_text(trace, use->template),
               trace_name_text(trace, influence->kind == INFLUENCE_DEFINITION
                                          ? influence->classes[0]
                                          : influence->name),
               path_of(symbols, influence->part));
}

void check_influences(SymbolCheck *symbols)
{
    const ParseRecord *record = symbols->record;
    InfluenceCheck check = {.symbols = symbols, .record = record};
    Map templates = {0};
    vector_each (name, &record->templates)
        map_add(&templates, *name);
    vector_each (link, &record->links)
        chains_add(&check.links, map_pair(link->to, link->is_exposed));
    vector_each (use, &record->template_uses)
        chains_add(&check.uses, use_key(use->template, use->class));
    vector_each (influence, &record->influences)
        if (map_has(&templates, influence->name) ||
            map_has(&check.links.first, map_pair(influence->name, false)))
            check_influence(&check, influence);
    vector_each (closure, &check.closures)
        vector_release(closure);
    vector_release(&check.closures);
    map_release(&check.closure_by_key);
    map_release(&check.closure_members);
    map_release(&templates);
    chains_release(&check.links);
    chains_release(&check.uses);
}
