/* Macros: making them, parsing their bodies, and tracing and harvesting their uses. */
#include "index/preproc/state.h"

#include "base/hash.h"

enum { DEEPEST_MENTION = 256, GREATEST_YIELD = 20000 };

/* The pointer lasts until the next macro is made. */
static KnownMacro *known_macro(Preprocessor *pp, uint32_t macro)
{
    while (pp->known.count <= macro)
        vector_push(&pp->known, (KnownMacro){0});
    return &pp->known.items[macro];
}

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
    pp_event(pp, EVENT_USE, name, pp->trace->defined.items[name]);
    vector_last(&pp->trace->events).use = (uint8_t)use;
    return true;
}

uint32_t pp_use(Preprocessor *pp, uint32_t name, UseKind use)
{
    if (pp->traces_uses)
        note_use(pp, name, use);
    return pp->trace->defined.items[name];
}

void pp_name(Preprocessor *pp, TraceSite site)
{
    pp_event(pp, EVENT_NAME, (uint32_t)pp->trace->sites.count, NONE);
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
        return known_macro(pp, macro)->yield;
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
    KnownMacro *kept = known_macro(pp, macro);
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
    pp_event(pp, EVENT_DEFINE, name, macro);
}

/* `__attribute__((name))` and `__attribute__((__name__))` are the same. */
static uint64_t hash_attribute(Lexer lexer)
{
    static const char *const shape[] = {"__attribute__", "(", "(", NULL, ")", ")", ""};
    Slice name = {0};
    for (size_t i = 0; i < COUNT_OF(shape); i++) {
        Slice text = lexer_take(&lexer);
        if (!shape[i])
            name = text;
        else if (!slice_is(text, shape[i]))
            return 0;
    }
    return hash_slice(attribute_name(name));
}

static bool is_constant(Lexer lexer)
{
    int depth = 0;
    bool has_number = false;
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        char first = lexer.text.data[token.offset];
        depth += (first == '(') - (first == ')');
        if (token.kind == TOKEN_NUMBER)
            has_number = true;
        else if (depth < 0 || !first || !strchr("()+-*/<>|&^~", first))
            return false;
    }
    return has_number && depth == 0;
}

/* The lexer stands after the name. */
static bool is_denial(Slice name, Lexer lexer)
{
    static const char *const rest[] = {"(", NULL, ")", "0", ""};
    bool matches = slice_starts_with(name, "__has_");
    for (size_t i = 0; matches && i < COUNT_OF(rest); i++) {
        Slice text = lexer_take(&lexer);
        matches = !rest[i] || slice_is(text, rest[i]);
    }
    return matches;
}

/* A macro from outside the tree is known by its name alone, since which of several system headers
 * defines it depends on their order. */
static uint32_t add_macro(Preprocessor *pp, Slice definition, Macro macro, uint32_t ordinal)
{
    Trace *trace = pp->trace;
    Lexer lexer = lexer_start(definition, 0);
    Slice name = lexer_take(&lexer);
    macro.name = trace_name(trace, name);
    macro.takes_arguments = lexer.at < definition.length && definition.data[lexer.at] == '(';
    macro.is_constant = !macro.takes_arguments && is_constant(lexer);
    macro.may_be_text = pp_may_be_text(lexer, macro.takes_arguments);
    macro.is_denial = macro.takes_arguments && is_denial(name, lexer);
    macro.attribute = hash_attribute(lexer);
    macro.text = (uint32_t)trace->strings.count;
    macro.length = (uint32_t)definition.length;
    table_add(&trace->strings, definition);
    vector_push(&trace->strings, '\0');
    if (macro.origin == ORIGIN_TREE) {
        uint64_t path = trace_path_hash(trace, macro.file);
        macro.id = macro.meaning = hash_add_number(symbol_id_of_name(name), path + ordinal);
    } else {
        macro.id = hash_add_number(symbol_id_of_name(name), 0);
        /* A call's bindings hold the very text of one that no file has. */
        macro.meaning = macro.file == NONE ? hash_add_slice(macro.origin, definition)
                                           : definition_hash(definition);
    }
    vector_push(&trace->macros, macro);
    return (uint32_t)trace->macros.count - 1;
}

uint32_t pp_text_macro(Preprocessor *pp, Slice definition, MacroOrigin origin)
{
    uint32_t fresh = (uint32_t)pp->trace->macros.count;
    uint32_t macro = map_intern(&pp->macro_by_text, hash_add_slice(origin, definition), fresh);
    if (macro == fresh)
        add_macro(pp, definition, (Macro){.file = NONE, .origin = origin}, 0);
    return macro;
}

static SymbolId macro_symbol(Preprocessor *pp, uint32_t macro)
{
    const Macro *known = &pp->trace->macros.items[macro];
    KnownMacro *slot = known_macro(pp, macro);
    if (!slot->is_harvested) {
        const char *name =
            arena_string(&pp->harvest->arena, trace_name_text(pp->trace, known->name));
        harvest_symbol(pp->harvest, (Symbol){known->id, KIND_MACRO, 0, name, name});
        slot->is_harvested = true;
    }
    return known->id;
}

static void harvest_definition(Preprocessor *pp, const ExpansionFrame *frame,
                               const Directive *directive, uint32_t macro)
{
    SymbolId id = macro_symbol(pp, macro);
    Facts *facts = harvest_file(pp->harvest, frame->file);
    Token word = directive->word;
    vector_push(&facts->occurrences,
                (Occurrence){word.offset, word.length, ROLE_DEFINITION, pp->part, id, 0});
    vector_push(&facts->details, (Detail){.offset = word.offset,
                                          .start = directive->hash,
                                          .end = directive->last,
                                          .part = pp->part,
                                          .symbol = id,
                                          .signature = ""});
    if (frame->file == pp->main_file)
        return;
    Symbol open = *harvest_find_symbol(pp->harvest, id);
    open.id = symbol_id_of_name(slice_of(open.name));
    open.flags = SYMBOL_OPEN;
    harvest_symbol(pp->harvest, open);
    vector_push(&facts->relations, (Relation){RELATION_TWIN, pp->part, id, .to = open.id});
}

void pp_define(Preprocessor *pp, const ExpansionFrame *frame, uint32_t directive)
{
    const Directive *line = &frame->source->directives.items[directive];
    if (line->word.kind != TOKEN_WORD)
        return;
    Slice definition = slice_range(source_text(frame->source), line->word.offset, line->last);
    if (pp->guide && frame->file == pp->main_file && pp->variation.names.count) {
        /* A prelude's own text defines stand-ins, which take the place of flags. */
        uint32_t stand_in = pp_text_macro(pp, definition, ORIGIN_COMMAND);
        pp_set_macro(pp, pp->trace->macros.items[stand_in].name, stand_in);
        return;
    }
    Stretch *stretch = &pp->files.items[frame->file]->stretches[directive];
    if (!stretch->macro_after) {
        Macro macro = {.file = frame->file,
                       .offset = line->word.offset,
                       .origin = frame->in_tree ? ORIGIN_TREE : ORIGIN_SYSTEM};
        stretch->macro_after = add_macro(pp, definition, macro, line->ordinal) + 1;
    }
    uint32_t macro = stretch->macro_after - 1;
    pp_set_macro(pp, pp->trace->macros.items[macro].name, macro);
    if (pp->harvest)
        harvest_definition(pp, frame, line, macro);
}

const char *pp_definition(Preprocessor *pp, uint32_t macro)
{
    pp_body(pp, macro);
    return pp->known.items[macro].definition;
}

const MacroBody *pp_body(Preprocessor *pp, uint32_t macro)
{
    KnownMacro *known = known_macro(pp, macro);
    if (known->definition)
        return &known->body;
    const Macro *traced = &pp->trace->macros.items[macro];
    Slice text = {pp->trace->strings.items + traced->text, traced->length};
    known->definition = text.data = arena_slice(&pp->arena, text);
    known->body = expander_parse_body(&pp->expander, text);
    for (uint32_t i = 0; i < known->body.count; i++) {
        PpToken *token = &known->body.tokens[i];
        token->file = traced->file;
        token->offset += traced->offset;
        token->owner = macro;
    }
    return &known->body;
}

bool pp_is_new_in_call(Preprocessor *pp, uint32_t macro, uint32_t serial)
{
    KnownMacro *known = known_macro(pp, macro);
    bool is_new = known->last_call != serial;
    known->last_call = serial;
    return is_new;
}

/* The macros through which libclang gives another compiler's answers are no part of the code. */
static bool is_part_of_pose(const Preprocessor *pp, uint32_t macro)
{
    return string_starts_with(trace_name_text(pp->trace, pp->trace->macros.items[macro].name),
                              "__refscope_");
}

void pp_harvest_use(Preprocessor *pp, const PpToken *token, uint32_t macro)
{
    /* A name that is pasted, or spelled in a flag, is anchored where its macro was called. */
    bool implicit = token->is_pasted || token->file == NONE;
    const PpToken *anchor = implicit ? &pp->call : token;
    if (!pp->harvest || anchor->file == NONE || (implicit && is_part_of_pose(pp, macro)))
        return;
    /* Whether a system header meets a denial depends on the order: see trace_use_ignores. */
    if (pp->trace->macros.items[macro].is_denial && !pp->trace->files.items[anchor->file].in_tree)
        return;
    uint64_t key =
        hash_add_number(map_pair(anchor->file, anchor->offset), map_pair(macro, pp->part));
    if ((implicit || token->owner != NONE) && !map_add(&pp->harvested_uses, key))
        return;
    if (!implicit && pp_use_kind(pp, token) == USE_ATTRIBUTE) {
        pp_name(pp, (TraceSite){token->name, token->file, token->offset, token->owner,
                                .use = USE_ATTRIBUTE});
        return;
    }
    Occurrence use = {
        anchor->offset, anchor->length,          ROLE_USE | (implicit ? ROLE_IMPLICIT : 0),
        pp->part,       macro_symbol(pp, macro), 0};
    if (anchor->owner != NONE)
        use.container = macro_symbol(pp, anchor->owner);
    vector_push(&harvest_file(pp->harvest, anchor->file)->occurrences, use);
}

static SymbolId container_symbol(Preprocessor *pp, const Container *container)
{
    if (container->id && !harvest_find_symbol(pp->harvest, container->id)) {
        Arena *arena = &pp->harvest->arena;
        harvest_symbol(
            pp->harvest,
            (Symbol){container->id, container->kind, container->flags,
                     arena_string(arena, trace_name_text(pp->trace, container->name)),
                     arena_string(arena, trace_name_text(pp->trace, container->qualified))});
    }
    return container->id;
}

void preprocessor_add_use(Preprocessor *pp, TraceSite site, uint32_t macro, uint32_t part)
{
    if (!map_add(&pp->harvested_uses, hash_add_number(map_pair(site.file, site.offset), macro)))
        return;
    Occurrence use = {site.offset,
                      pp->trace->names.items[site.name].length,
                      ROLE_USE,
                      part,
                      macro_symbol(pp, macro),
                      container_symbol(pp, &site.container)};
    if (site.owner != NONE)
        use.container = macro_symbol(pp, site.owner);
    vector_push(&harvest_file(pp->harvest, site.file)->occurrences, use);
}

/* Where `places` has the macros of a file, in the order of their offsets. */
static Range sorted_macros(Preprocessor *pp, uint32_t file)
{
    const Macro *macros = pp->trace->macros.items;
    while (pp->macros_by_file.next.count < pp->trace->macros.count) {
        chains_add(&pp->macros_by_file, macros[pp->macros_by_file.next.count].file);
        map_release(&pp->sorted_by_file);
    }
    uint32_t at = map_intern(&pp->sorted_by_file, file, (uint32_t)pp->sorted.count);
    if (at == pp->sorted.count) {
        uint32_t start = (uint32_t)pp->places.count;
        chains_each (macro, &pp->macros_by_file, file)
            vector_push(&pp->places, map_pair(macros[macro].offset, macro));
        if (pp->places.count > start)
            array_sort(pp->places.items + start, pp->places.count - start, sizeof(uint64_t),
                       compare_u64);
        vector_push(&pp->sorted, (Range){start, (uint32_t)pp->places.count});
    }
    return pp->sorted.items[at];
}

SymbolId preprocessor_macro_at(Preprocessor *pp, uint32_t file, uint32_t offset)
{
    Range range = sorted_macros(pp, file);
    uint32_t after = range.start;
    while (after < range.end) {
        uint32_t middle = after + ((range.end - after) / 2);
        if (pp->places.items[middle] <= map_pair(offset, NONE))
            after = middle + 1;
        else
            range.end = middle;
    }
    if (after == range.start)
        return 0;
    uint32_t macro = (uint32_t)pp->places.items[after - 1];
    const Macro *known = &pp->trace->macros.items[macro];
    return offset - known->offset < known->length ? macro_symbol(pp, macro) : 0;
}
