/* Traces which names the text depends on, and how much (see UseKind), and when their macros
 * change.
 *
 * A use is traced once in each *epoch*: a run of text in which no file or region begins or ends.
 * A scan does not expand macros, so there a use also counts for all the names that the macro's
 * body mentions. */
#include "index/preproc/state.h"

enum { DEEPEST_MENTION = 256, GREATEST_YIELD = 20000 };

static NotedUses *noted_uses(Preprocessor *pp, uint32_t name)
{
    while (pp->noted.count <= name)
        vector_push(&pp->noted, (NotedUses){0});
    return &pp->noted.items[name];
}

/* True if the use is new in this stretch of text. */
static bool note_use(Preprocessor *pp, uint32_t name, UseKind use)
{
    NotedUses *noted = noted_uses(pp, name);
    if (noted->epoch != pp->epoch)
        *noted = (NotedUses){pp->epoch, 0};
    /* A full use says all that a lesser one would. */
    if (use != USE_GUARD && (noted->kinds & (1U << use | 1U << USE_FULL)))
        return false;
    noted->kinds |= 1U << use;
    pp_add_event(pp, EVENT_USE, name, pp->trace->defined.items[name]);
    vector_last(&pp->trace->events).use = (uint8_t)use;
    return true;
}

uint32_t pp_use(Preprocessor *pp, uint32_t name, UseKind use)
{
    if (pp->traces_uses)
        note_use(pp, name, use);
    return pp->trace->defined.items[name];
}

void pp_add_site(Preprocessor *pp, TraceSite site)
{
    pp_add_event(pp, EVENT_NAME, (uint32_t)pp->trace->sites.count, NONE);
    site.part = pp->part;
    vector_push(&pp->trace->sites, site);
}

UseKind pp_use_kind(const Preprocessor *pp, const PpToken *word)
{
    uint32_t macro = pp->trace->defined.items[word->name];
    bool is_attribute = macro != NONE && pp->trace->macros.items[macro].attribute;
    return is_attribute && word->owner != NONE && word->file != NONE ? USE_ATTRIBUTE : USE_FULL;
}

static uint32_t use_deeply(Preprocessor *pp, uint32_t name, UseKind use, unsigned depth)
{
    uint32_t macro = pp->trace->defined.items[name];
    pp->expander.steps++;
    if (use == USE_QUOTED && macro != NONE && !pp->trace->macros.items[macro].is_constant)
        use = USE_BARE;
    if (trace_seen_macro(pp->trace, macro, use)->may_be_text && pp_is_text_use(pp, name))
        use = USE_TEXT;
    bool is_new = note_use(pp, name, use);
    if (!trace_seen_macro(pp->trace, macro, use)->meaning || use == USE_ATTRIBUTE ||
        use == USE_TEXT || depth == DEEPEST_MENTION)
        return 0;
    MacroBody body = *pp_body(pp, macro);
    if (!is_new)
        return pp_known_macro(pp, macro)->yield;
    uint32_t tokens = body.count;
    pp->expander.steps += body.count / BYTES_PER_STEP;
    for (uint32_t i = 0; i < body.count; i++) {
        if (body.tokens[i].name == NONE || body.tokens[i].parameter)
            continue;
        UseKind inner = pp_use_kind(pp, &body.tokens[i]);
        if (inner == USE_FULL && i + 1 < body.count && !pp_is_byte(&body.tokens[i + 1], '('))
            inner = USE_BARE;
        tokens += use_deeply(pp, body.tokens[i].name, inner, depth + 1);
        tokens = MIN(tokens, GREATEST_YIELD);
    }
    KnownMacro *kept = pp_known_macro(pp, macro);
    if (!kept->yield)
        kept->yield = tokens;
    return kept->yield;
}

uint32_t pp_use_deeply(Preprocessor *pp, uint32_t name, UseKind use)
{
    return use_deeply(pp, name, use, 0);
}

void pp_set_macro(Preprocessor *pp, uint32_t name, uint32_t macro)
{
    trace_define(pp->trace, name, macro);
    noted_uses(pp, name)->kinds = 0;
    pp_add_event(pp, EVENT_DEFINE, name, macro);
}
