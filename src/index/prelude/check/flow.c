/* Aiming goes backward over the links, and keeps those that lead to the aim. Following goes forward
 * over only those, until no more outlines are reached and no more classes turn up. */
#include "index/prelude/check/flow.h"

static uint32_t find_name(const Trace *trace, const char *text)
{
    return map_get(&trace->name_by_hash, hash_string(text));
}

/* Most members are never named by any template, and what they yield is left out. */
static void list_links(ClassFlow *flow)
{
    const ParseRecord *record = flow->record;
    vector_each (link, &record->links)
        if (link->kind == LINK_SUPPLIES || link->kind == LINK_YIELDS ||
            link->kind == LINK_YIELDS_FREELY)
            flow->names[link->word].is_supplied = true;
        else if (link->kind == LINK_USES && (link->ways & AS_TRIAL))
            flow->names[link->name].is_tried = true;
    for (size_t i = 0; i < record->links.count; i++) {
        const NameLink *link = &record->links.items[i];
        if (link->kind == LINK_USES || link->kind == LINK_SUPPLIES)
            row_lists_add(&flow->links_to, link->name, i);
        else if (link->kind == LINK_YIELDS_FREELY)
            row_lists_add(&flow->free_yields, link->name, i);
        else if (link->name == NONE || flow->names[link->name].is_supplied)
            row_lists_add(&flow->members, link->outline, i);
    }
}

void flow_begin(ClassFlow *flow, const SymbolCheck *symbols)
{
    const ParseRecord *record = symbols->record;
    size_t names = record->trace.names.count;
    size_t outlines = record->outlines.count;
    size_t links = record->links.count;
    *flow = (ClassFlow){.symbols = symbols,
                        .record = record,
                        .any_class = find_name(&record->trace, ANY_CLASS),
                        .null_pointer = find_name(&record->trace, NULL_POINTER),
                        .names = memory_allocate(names, sizeof *flow->names),
                        .outlines = memory_allocate(outlines, sizeof *flow->outlines),
                        .links_to = row_lists_make(names, links),
                        .free_yields = row_lists_make(names, links),
                        .members = row_lists_make(outlines, links),
                        .outlines_of_class = row_lists_make(names, outlines),
                        .yielding = row_lists_make(names, outlines),
                        .live_links = row_lists_make(outlines, links),
                        .live_outlines = row_lists_make(names, outlines)};
    list_links(flow);
    for (size_t i = 0; i < outlines; i++) {
        uint32_t class = record->outlines.items[i].class;
        if (class != NONE)
            row_lists_add(&flow->outlines_of_class, class, i);
        if (class != NONE && flow->members.first[i])
            row_lists_add(&flow->yielding, class, i);
    }
}

void flow_end(ClassFlow *flow)
{
    RowLists *lists[] = {&flow->links_to,     &flow->free_yields,       &flow->members,
                         &flow->yielding,     &flow->outlines_of_class, &flow->live_links,
                         &flow->live_outlines};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        row_lists_release(lists[i]);
    Numbers *numbers[] = {&flow->sources, &flow->listed,  &flow->present,
                          &flow->reached, &flow->used,    &flow->asked,
                          &flow->raised,  &flow->waiting, &flow->held};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        vector_release(numbers[i]);
    free(flow->names);
    free(flow->outlines);
}

/* ---- Aiming ---- */

static void forget_aim(ClassFlow *flow)
{
    vector_each (name, &flow->sources)
        flow->names[*name].leads = 0;
    vector_each (outline, &flow->listed) {
        flow->outlines[*outline].is_listed = flow->outlines[*outline].leads = false;
        flow->live_links.first[*outline] = 0;
        flow->live_outlines.first[flow->record->outlines.items[*outline].name] = 0;
    }
    flow->sources.count = flow->listed.count = 0;
}

static void list_outline(ClassFlow *flow, uint32_t outline)
{
    if (flow->outlines[outline].is_listed)
        return;
    flow->outlines[outline].is_listed = true;
    vector_push(&flow->listed, outline);
    row_lists_add(&flow->live_outlines, flow->record->outlines.items[outline].name, outline);
}

/* To use an alias's class, one resolves the alias too. */
static unsigned ways_to(const TemplateOutline *outline)
{
    if (outline->way == AS_SIGNATURE && outline->is_container)
        return AS_METHOD;
    if (outline->is_own)
        return AS_OWN_INSTANCE;
    return outline->way == AS_ALIAS ? AS_ALIAS | AS_INSTANCE : outline->way;
}

/* `raised` has the names that have come to lead in more ways. */
static void add_source(ClassFlow *flow, uint32_t name, unsigned ways)
{
    NameState *state = &flow->names[name];
    if (!state->leads)
        vector_push(&flow->sources, name);
    if (ways & ~state->leads)
        vector_push(&flow->raised, name);
    state->leads |= (uint8_t)ways;
}

static void add_leading_outline(ClassFlow *flow, uint32_t index, bool passes_containers)
{
    const TemplateOutline *outline = &flow->record->outlines.items[index];
    if (flow->outlines[index].leads || (outline->is_container && !passes_containers))
        return;
    flow->outlines[index].leads = true;
    list_outline(flow, index);
    add_source(flow, outline->name, ways_to(outline));
}

static void find_sources(ClassFlow *flow, bool passes_containers)
{
    const NameLink *links = flow->record->links.items;
    while (flow->raised.count) {
        uint32_t name = flow->raised.items[--flow->raised.count];
        row_lists_each (at, &flow->links_to, name)
            if (links[at].kind == LINK_USES && (links[at].ways & flow->names[name].leads))
                add_leading_outline(flow, links[at].outline, passes_containers);
    }
    /* A template's default arguments count even if only its specializations lead on. */
    vector_each (name, &flow->sources) {
        row_lists_each (at, &flow->links_to, *name) {
            const NameLink *link = &links[at];
            bool is_default = link->kind == LINK_SUPPLIES &&
                              flow->record->outlines.items[link->outline].name == *name;
            if (!(link->ways & flow->names[*name].leads) ||
                !(flow->outlines[link->outline].leads || is_default))
                continue;
            list_outline(flow, link->outline);
            row_lists_add(&flow->live_links, link->outline, at);
        }
    }
}

void flow_aim_at(ClassFlow *flow, uint32_t name, unsigned way)
{
    forget_aim(flow);
    add_source(flow, name, way);
    find_sources(flow, true);
}

void flow_aim_at_probes(ClassFlow *flow)
{
    forget_aim(flow);
    for (uint32_t i = 0; i < flow->record->outlines.count; i++)
        if (flow->record->outlines.items[i].probes)
            add_leading_outline(flow, i, false);
    find_sources(flow, false);
}

/* ---- Guards ---- */

static bool has_classes(const ClassFlow *flow, const Guard *guard)
{
    for (unsigned i = 0; i < GUARDED_CLASSES && guard->classes[i] != NONE; i++)
        if (!flow_has(flow, guard->classes[i]) && !(guard->convertible >> i & 1) &&
            !((guard->nullable >> i & 1) && flow_has(flow, flow->null_pointer)))
            return false;
    return true;
}

/* A word that no namespace has may stand for anything. */
static bool has_class_named(const ClassFlow *flow, uint32_t word)
{
    row_lists_each (at, &flow->free_yields, word)
        if (flow_has(flow, flow->record->links.items[at].word))
            return true;
    return !flow->free_yields.first[word];
}

static bool may_hold(const ClassFlow *flow, uint32_t trait)
{
    const RowLists *outlines = &flow->symbols->outlines;
    row_lists_each (at, outlines, trait) {
        const TemplateOutline *form = &flow->record->outlines.items[at];
        if (!form->is_false && has_classes(flow, &form->guard))
            return true;
    }
    return !outlines->first[trait];
}

bool flow_meets(const ClassFlow *flow, const Guard *guard)
{
    const Condition *condition = &guard->condition;
    return (has_classes(flow, guard) &&
            (condition->base == NONE || has_class_named(flow, condition->base)) &&
            (condition->trait == NONE || may_hold(flow, condition->trait))) ||
           flow_has(flow, flow->any_class);
}

uint32_t flow_namespace_of(const ClassFlow *flow, uint32_t class)
{
    uint32_t outline = flow->outlines_of_class.first[class] - 1;
    return outline == NONE ? NONE : flow->record->outlines.items[outline].within;
}

/* ---- Following ---- */

/* Up to the first influence that they meet, the two parses go through text that both have. */
static bool is_in_play(const ClassFlow *flow, uint32_t part)
{
    const SymbolCheck *symbols = flow->symbols;
    if (flow->horizon == NONE)
        return flow->takes_unread || symbols->time[part];
    bool is_in_time = precedes(symbols, SHARED_PARSE, part, flow->horizon);
    return flow->takes_unread
               ? is_in_time
               : symbols->time[part] &&
                     (is_in_time || precedes(symbols, PLAIN_PARSE, part, flow->horizon));
}

static bool counts(const ClassFlow *flow, uint32_t outline)
{
    return is_in_play(flow, flow->record->outlines.items[outline].part);
}

/* To ask a class for a member before its definition is an error, unless a template probes. */
static bool may_be_asked(const ClassFlow *flow, const TemplateOutline *class)
{
    return flow->horizon == NONE || flow->takes_unread || flow->has_probe ||
           (precedes(flow->symbols, SHARED_PARSE, class->part, flow->horizon) &&
            precedes(flow->symbols, PLAIN_PARSE, class->part, flow->horizon));
}

static void raise_presence(ClassFlow *flow, uint32_t name, Presence presence)
{
    if (name == NONE || flow->names[name].presence >= presence)
        return;
    if (!flow->names[name].presence) {
        vector_push(&flow->present, name);
        row_lists_each (outline, &flow->yielding, name)
            if (counts(flow, outline))
                vector_push(&flow->held, outline);
    }
    flow->names[name].presence = (uint8_t)presence;
    vector_push(&flow->raised, name);
}

static void take_word(ClassFlow *flow, const NameLink *link, Presence presence)
{
    NameState *state = &flow->names[link->word];
    presence = MIN(presence, link->presence);
    if (state->asked < presence) {
        if (!state->asked)
            vector_push(&flow->asked, link->word);
        state->asked = (uint8_t)presence;
        flow->has_grown = true;
    }
    if (!link->is_member)
        raise_presence(flow, link->word, presence);
}

static void use_name(ClassFlow *flow, uint32_t name, unsigned ways)
{
    NameState *state = &flow->names[name];
    unsigned before = state->used;
    if (!(ways & ~before))
        return;
    if (!before)
        vector_push(&flow->used, name);
    state->used |= (uint8_t)ways;
    row_lists_each (at, &flow->live_outlines, name) {
        unsigned own = ways_to(&flow->record->outlines.items[at]);
        if ((own & ways) && !(own & before) && counts(flow, at))
            vector_push(&flow->waiting, at);
    }
}

/* A call in the tree's text finds a library's function through its arguments, or through a using.
 * It may also name the namespace, but not for an operator. */
static bool is_out_of_sight(const ClassFlow *flow, const TemplateOutline *outline)
{
    const ParseRecord *record = flow->record;
    if (outline->name != flow->called || outline->in_tree || outline->way != AS_SIGNATURE ||
        outline->owner != NONE || !*trace_name_text(&record->trace, outline->within) ||
        !string_starts_with(trace_name_text(&record->trace, outline->name), "operator") ||
        flow_has(flow, flow->any_class))
        return false;
    const RowLists *usings = &flow->symbols->usings;
    const uint32_t keys[] = {outline->within, outline->name};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        row_lists_each (at, usings, keys[i])
            if (record->usings.items[at].scope == outline->within &&
                is_tree_text(flow->symbols, record->usings.items[at].part))
                return false;
    vector_each (class, &flow->present)
        if (flow_has(flow, *class) && flow_namespace_of(flow, *class) == outline->within)
            return false;
    return true;
}

/* A member function is tried only if its class is about. */
static void try_to_reach(ClassFlow *flow, uint32_t index)
{
    const TemplateOutline *outline = &flow->record->outlines.items[index];
    bool lacks_owner = outline->way == AS_SIGNATURE && outline->owner != NONE &&
                       !flow->names[outline->owner].presence && !flow_has(flow, flow->any_class);
    if (lacks_owner || !flow_meets(flow, &outline->guard) || is_out_of_sight(flow, outline))
        return;
    flow->outlines[index].is_reached = true;
    vector_push(&flow->reached, index);
    flow->has_probe |= outline->probes;
    raise_presence(flow, outline->class, PRESENT_AS_SCOPE);
    raise_presence(flow, outline->owner, PRESENT_AS_SCOPE);
    row_lists_each (at, &flow->live_links, index) {
        const NameLink *link = &flow->record->links.items[at];
        if (link->kind == LINK_USES)
            use_name(flow, link->name, link->ways);
        else
            take_word(flow, link, PRESENT_WHOLE);
    }
}

static void take_yields(ClassFlow *flow, uint32_t index)
{
    const TemplateOutline *outline = &flow->record->outlines.items[index];
    if (!may_be_asked(flow, outline) || !flow_meets(flow, &outline->guard))
        return;
    raise_presence(flow, outline->owner, PRESENT_AS_SCOPE);
    row_lists_each (at, &flow->members, index) {
        const NameLink *link = &flow->record->links.items[at];
        uint8_t presence = link->name == NONE ? flow->names[outline->class].presence
                                              : flow->names[link->name].asked;
        if (presence && link->kind == LINK_YIELDS)
            take_word(flow, link, presence);
    }
}

static void take_free_yields(ClassFlow *flow)
{
    while (flow->raised.count) {
        uint32_t name = flow->raised.items[--flow->raised.count];
        row_lists_each (at, &flow->free_yields, name) {
            const NameLink *link = &flow->record->links.items[at];
            if (link->outline == NONE || is_in_play(flow, link->outline))
                take_word(flow, link, flow->names[name].presence);
        }
    }
}

static void forget_use(ClassFlow *flow)
{
    vector_each (name, &flow->present)
        flow->names[*name].presence = PRESENT_NOT;
    vector_each (name, &flow->asked)
        flow->names[*name].asked = PRESENT_NOT;
    vector_each (name, &flow->used)
        flow->names[*name].used = 0;
    vector_each (outline, &flow->reached)
        flow->outlines[*outline].is_reached = false;
    flow->present.count = flow->used.count = flow->reached.count = 0;
    flow->waiting.count = flow->held.count = flow->asked.count = 0;
    flow->has_probe = false;
}

void flow_follow(ClassFlow *flow, const TemplateUse *use, bool at_any_time)
{
    forget_use(flow);
    flow->horizon = at_any_time ? NONE : use->part;
    for (const GivenClass *given = &flow->record->given.items[use->given]; given->class != NONE;
         given++)
        raise_presence(flow, given->class, given->presence);
    flow->called = is_tree_text(flow->symbols, use->part) ? use->name : NONE;
    use_name(flow, use->name, use->way);
    do {
        take_free_yields(flow);
        flow->has_grown = false;
        for (size_t i = 0; i < flow->waiting.count; i++)
            if (!flow->outlines[flow->waiting.items[i]].is_reached)
                try_to_reach(flow, flow->waiting.items[i]);
        for (size_t i = 0; i < flow->held.count; i++)
            take_yields(flow, flow->held.items[i]);
    } while (flow->raised.count || flow->has_grown);
}

void flow_have_all(ClassFlow *flow)
{
    forget_use(flow);
    vector_each (outline, &flow->record->outlines) {
        uint32_t class = outline->class;
        if (class == NONE || !flow->symbols->time[outline->part] || flow->names[class].presence)
            continue;
        flow->names[class].presence = PRESENT_WHOLE;
        vector_push(&flow->present, class);
    }
}
