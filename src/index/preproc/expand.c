/* Drives the expander (text/macros/expander.h) over a unit. The tokens that come out matter little;
 * the point is to meet every name that the compiler looked up on the way. */
#include "index/preproc/state.h"

static const PpToken any_string = {
    .text = "\"\"", .length = 2, .name = NONE, .file = NONE, .owner = NONE, .kind = TOKEN_STRING};

static Preprocessor *host_of(Expander *expander)
{
    return (Preprocessor *)expander;
}

static uint32_t name_of(Expander *expander, Slice word)
{
    return trace_name(host_of(expander)->trace, word);
}

static PpToken next_from_file(Expander *expander)
{
    return pp_next_from_file(host_of(expander));
}

static void exhausted(Expander *expander)
{
    pp_refuse(host_of(expander), "a macro expands to too many tokens");
}

static void expand_argument(Expander *expander, const PpToken *tokens, size_t count, PpTokens *out)
{
    Preprocessor *pp = host_of(expander);
    if (count == 1 && pp_watch_argument(pp, tokens, out))
        return;
    PpToken outer_call = pp->call;
    expander_begin_copy(expander, tokens, count);
    pp->depth++;
    for (PpToken token; (token = pp_next_expanded(pp)).kind != TOKEN_END;)
        vector_push(out, token);
    pp->depth--;
    expander_end_tokens(expander);
    pp->call = outer_call;
}

static PpToken paste(Expander *expander, const PpToken *left, const PpToken *right)
{
    Preprocessor *pp = host_of(expander);
    pp_token_matters(pp, left);
    pp_token_matters(pp, right);
    PpToken made = expander_join(expander, left, right);
    made.watch = pp_watch_of_paste(left, right, &made) & WATCH_MASK;
    if (!made.watch)
        pp_paste_counter(pp, &made);
    return made;
}

/* Only a computed #include or a _Pragma reads the string. */
static PpToken quote(Expander *expander, const PpToken *tokens, size_t count)
{
    Preprocessor *pp = host_of(expander);
    /* As in `PRAGMA(omp parallel num_threads(n))`, where only now the words have their places. */
    if (count > 1 && pp_begins_clauses(pp, pp_spelling(tokens)) && tokens[1].name != NONE) {
        expander_begin_copy(expander, tokens, count);
        pp_read_quoted_clauses(pp);
    }
    PpToken string = pp->reads_strings || (count && pp_names_pragma(tokens))
                         ? expander_stringify(expander, tokens, count)
                         : any_string;
    string.watch = pp_watch_of_string(pp, tokens, count) & WATCH_MASK;
    return string;
}

const ExpanderHost pp_expander_host = {name_of, next_from_file, expand_argument,
                                       paste,   quote,          exhausted};

void pp_begin_operand(Preprocessor *pp, const FileFrame *frame, const Directive *directive)
{
    Expander *expander = &pp->expander;
    PpTokens tokens = expander_take_tokens(expander);
    Lexer lexer = source_operand_lexer(frame->source, directive);
    for (PpToken token; (token = pp_take_token(pp, &lexer, frame->file)).kind != TOKEN_END;)
        vector_push(&tokens, token);
    expander->steps += tokens.count;
    expander->expanded = 0;
    expander_begin_tokens(expander, tokens);
}

void pp_end_operand(Preprocessor *pp)
{
    expander_end_tokens(&pp->expander);
    pp_end_call(pp);
}

static bool parenthesis_follows(Preprocessor *pp)
{
    const PpToken *next = expander_peek(&pp->expander);
    if (!next)
        return pp_file_continues_with_parenthesis(pp);
    pp_token_matters(pp, next);
    return pp_is_byte(next, '(');
}

/* For a USE_TEXT the replay follows the names in the body, so here it is one string, and then the
 * argument if there is one. */
static MacroBody body_of_text(MacroBody body, PpToken tokens[2])
{
    tokens[0] = tokens[1] = any_string;
    tokens[0].watch = WATCH_TEXT;
    tokens[1].parameter = 1;
    body.tokens = tokens;
    body.count = 1U + body.takes_arguments;
    return body;
}

static void expand(Preprocessor *pp, const PpToken *name, uint32_t macro, bool is_text)
{
    if (pp_is_in_file(name)) {
        pp->call = *name;
        if (!pp->depth && map_pair(name->file, name->offset) == pp->last_place)
            pp->outermost = *name;
        pp_begin_call(pp, name);
    }
    PpToken text[2];
    MacroBody body = *pp_body(pp, macro);
    if (is_text) {
        body = body_of_text(body, text);
        pp_bind(pp, name->name, USE_TEXT);
    } else {
        pp_harvest_use(pp, name, macro);
        pp_bind(pp, name->name, pp->traces_uses ? pp_use_kind(pp, name) : USE_FULL);
    }
    PpToken outer_call = pp->call; /* A #if among the arguments may expand macros too. */
    pp->open_calls++;
    OpenMacroCall call = expander_read_call(&pp->expander, name, body);
    pp->open_calls--;
    pp->call = outer_call;
    pp_extend_call(pp, &call.last);
    expander_replace(&pp->expander, &call, macro, NULL);
}

PpToken pp_next_expanded(Preprocessor *pp)
{
    Expander *expander = &pp->expander;
    for (;;) {
        PpToken token = expander_next(expander);
        if (!pp->depth)
            pp_token_matters(pp, &token);
        if (token.name == NONE || token.is_painted)
            return token;
        uint32_t macro = pp->trace->defined.items[token.name];
        if (macro == NONE && !pp->traces_uses)
            return token;
        /* An expansion that has run out still disables its macro for an object-like one. */
        bool may_take_arguments = macro == NONE || pp->trace->macros.items[macro].takes_arguments;
        bool is_bare = may_take_arguments && !parenthesis_follows(pp);
        if (is_bare && token.watch)
            return token;
        bool is_text = macro != NONE && !is_bare && pp_use_as_text(pp, &token);
        if (!is_text)
            pp_use(pp, token.name, is_bare ? USE_BARE : pp_use_kind(pp, &token));
        if (macro == NONE || is_bare || !expander_may_go_on(expander, 0))
            return token;
        if (token.name == pp->counter_name &&
            pp->trace->macros.items[macro].origin == ORIGIN_BUILT_IN)
            return pp_expand_counter(pp, token, macro);
        if (pp->depth == DEEPEST_ARGUMENT) {
            pp_refuse(pp, "macro calls nest more than 1,000 deep");
            expander->expanded = expander->most_expanded + 1;
            return token;
        }
        expand(pp, &token, macro, is_text);
    }
}
