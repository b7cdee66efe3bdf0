/* Makes a Macro of a #define line, a -D flag or a built-in definition. Its body is parsed only
 * when it is first needed, since most macros are never used. */
#include "index/preproc/state.h"

#include "base/hash.h"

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

void pp_define(Preprocessor *pp, const FileFrame *frame, uint32_t directive)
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
        pp_harvest_definition(pp, frame, line, macro);
}

const char *pp_definition(Preprocessor *pp, uint32_t macro)
{
    pp_body(pp, macro);
    return pp->known.items[macro].definition;
}

const MacroBody *pp_body(Preprocessor *pp, uint32_t macro)
{
    KnownMacro *known = pp_known_macro(pp, macro);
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
    KnownMacro *known = pp_known_macro(pp, macro);
    bool is_new = known->last_call != serial;
    known->last_call = serial;
    return is_new;
}
