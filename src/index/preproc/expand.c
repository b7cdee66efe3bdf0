/* Macro expansion, as the standard describes it, with the GNU comma. The tokens that come out
 * matter little; the point is to meet every name that the compiler looked up on the way. */
#include "index/preproc/state.h"

#include <assert.h>

enum { DEEPEST_ARGUMENT = 1000 };

typedef struct {
    size_t start, end; /* in Call.tokens */
    PpTokens expanded;
    bool is_expanded;
} Argument;

typedef struct {
    MacroBody body;
    PpTokens tokens;
    VECTOR(Argument) arguments;
    PpTokens result;
    bool pastes;       /* a ## waits for its right side */
    bool left_is_void; /* its left side was an empty argument */
    bool is_text;      /* see USE_TEXT: the replay follows the names in its body */
} Call;

static const PpToken end_token = {.text = "", .name = NONE, .file = NONE, .owner = NONE};
static const PpToken any_string = {
    .text = "\"\"", .length = 2, .name = NONE, .file = NONE, .owner = NONE, .kind = TOKEN_STRING};

PpTokens pp_take_tokens(Preprocessor *pp)
{
    return pp->spare.count ? pp->spare.items[--pp->spare.count] : (PpTokens){0};
}

void pp_return_tokens(Preprocessor *pp, PpTokens *tokens)
{
    tokens->count = 0;
    if (tokens->items)
        vector_push(&pp->spare, *tokens);
    *tokens = (PpTokens){0};
}

void pp_begin_tokens(Preprocessor *pp, PpTokens tokens)
{
    vector_push(&pp->expansions, (Expansion){tokens, 0, NONE});
}

/* Gives whether it was a macro's. */
static bool pop_expansion(Preprocessor *pp)
{
    Expansion *top = &pp->expansions.items[--pp->expansions.count];
    pp_return_tokens(pp, &top->tokens);
    if (top->macro != NONE)
        pp->bodies.items[top->macro].is_disabled = false;
    return top->macro != NONE;
}

void pp_end_tokens(Preprocessor *pp)
{
    while (pop_expansion(pp)) {
    }
}

void pp_begin_operand(Preprocessor *pp, const ExpansionFrame *frame, const Directive *directive)
{
    PpTokens tokens = pp_take_tokens(pp);
    Lexer lexer = source_operand_lexer(frame->source, directive);
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        PpToken made = pp_take_token(pp, &lexer, token, frame->file);
        vector_push(&tokens, made);
    }
    pp->steps += tokens.count;
    pp->expanded = 0;
    pp_begin_tokens(pp, tokens);
}

/* The innermost expansion that has something to say, or NULL for the file. */
static Expansion *current_expansion(Preprocessor *pp)
{
    while (pp->expansions.count) {
        Expansion *top = &vector_last(&pp->expansions);
        if (top->at < top->tokens.count || top->macro == NONE)
            return top;
        pop_expansion(pp);
    }
    return NULL;
}

PpToken pp_next_raw(Preprocessor *pp)
{
    Expansion *top = current_expansion(pp);
    if (!top)
        return pp_next_from_file(pp);
    if (top->at == top->tokens.count)
        return end_token;
    PpToken token = top->tokens.items[top->at++];
    if (token.name != NONE) {
        uint32_t macro = pp->trace->defined.items[token.name];
        if (macro < pp->bodies.count && pp->bodies.items[macro].is_disabled)
            token.is_painted = true;
    }
    return token;
}

static bool parenthesis_follows(Preprocessor *pp)
{
    const Expansion *top = current_expansion(pp);
    if (!top)
        return pp_file_continues_with_parenthesis(pp);
    if (top->at == top->tokens.count)
        return false;
    pp_token_matters(pp, &top->tokens.items[top->at]);
    return pp_is_byte(&top->tokens.items[top->at], '(');
}

static void collect_arguments(Preprocessor *pp, Call *call)
{
    pp_next_raw(pp);
    size_t start = 0;
    for (size_t depth = 0;;) {
        PpToken token = pp_next_raw(pp);
        bool closes = token.kind == TOKEN_END || (depth == 0 && pp_is_byte(&token, ')'));
        bool takes_commas =
            call->body.is_variadic && call->arguments.count + 1 >= call->body.parameters;
        if (closes || (depth == 0 && !takes_commas && pp_is_byte(&token, ','))) {
            vector_push(&call->arguments, (Argument){.start = start, .end = call->tokens.count});
            start = call->tokens.count;
            if (closes)
                break;
            continue;
        }
        depth += pp_is_byte(&token, '(');
        depth -= pp_is_byte(&token, ')');
        vector_push(&call->tokens, token);
    }
    while (call->arguments.count < call->body.parameters)
        vector_push(&call->arguments, (Argument){0});
}

static Argument *argument_at(const Call *call, size_t index)
{
    assert(call->arguments.items && index < call->arguments.count);
    return &call->arguments.items[index];
}

static const PpTokens *expanded_argument(Preprocessor *pp, Call *call, size_t index)
{
    Argument *argument = argument_at(call, index);
    if (argument->is_expanded)
        return &argument->expanded;
    argument->is_expanded = true;
    argument->expanded = pp_take_tokens(pp);
    if (argument->end - argument->start == 1 &&
        pp_watch_argument(pp, &call->tokens.items[argument->start], &argument->expanded))
        return &argument->expanded;
    PpTokens raw = pp_take_tokens(pp);
    for (size_t i = argument->start; i < argument->end; i++)
        vector_push(&raw, call->tokens.items[i]);
    PpToken outer_call = pp->call;
    pp_begin_tokens(pp, raw);
    pp->depth++;
    for (PpToken token; (token = pp_next_expanded(pp)).kind != TOKEN_END;)
        vector_push(&argument->expanded, token);
    pp->depth--;
    pp_end_tokens(pp);
    pp->call = outer_call;
    return &argument->expanded;
}

/* A token that no file spells. Its text is interned, which bounds the memory for repeats. */
static PpToken made_token(Preprocessor *pp, Slice text)
{
    uint32_t name = trace_name(pp->trace, text);
    while (pp->stable_text.count <= name)
        vector_push(&pp->stable_text, NULL);
    if (!pp->stable_text.items[name])
        pp->stable_text.items[name] = arena_slice(&pp->arena, text);
    Lexer lexer = lexer_start(text, 0);
    Token first = lexer_next(&lexer);
    bool is_word = first.kind == TOKEN_WORD && first.length == text.length;
    return (PpToken){.text = pp->stable_text.items[name],
                     .length = (uint32_t)text.length,
                     .name = is_word ? name : NONE,
                     .file = NONE,
                     .owner = NONE,
                     .kind = (uint8_t)(first.kind == TOKEN_END ? TOKEN_PUNCTUATION : first.kind),
                     .is_pasted = true};
}

/* Pasting counts by its bytes, since a token can double without there being more of them. */
static void append(Preprocessor *pp, Call *call, const PpToken *tokens, size_t count)
{
    size_t from = 0;
    bool pastes = call->pastes && !call->left_is_void && count && call->result.count;
    size_t bytes = pastes ? (size_t)vector_last(&call->result).length + tokens[0].length : 0;
    if (!pp_may_expand(pp, count + (bytes / BYTES_PER_STEP)))
        return;
    if (pastes) {
        PpToken *left = &vector_last(&call->result);
        pp_token_matters(pp, left);
        pp_token_matters(pp, tokens);
        Buffer *text = &pp->scratch;
        buffer_set_length(text, 0);
        buffer_add(text, left->text, left->length);
        buffer_add(text, tokens[0].text, tokens[0].length);
        PpToken made = made_token(pp, buffer_slice(text));
        made.watch = pp_watch_of_paste(left, tokens, &made) & WATCH_MASK;
        if (!made.watch)
            pp_paste_counter(pp, &made);
        *left = made;
        from = 1;
    }
    vector_reserve(&call->result, count);
    for (size_t i = from; i < count; i++)
        call->result.items[call->result.count++] = tokens[i];
    call->left_is_void = count == 0 && (!call->pastes || call->left_is_void);
    call->pastes = false;
}

/* As in `PRAGMA(omp parallel num_threads(n))`, where only now the words have their places. */
static void read_clauses_in_argument(Preprocessor *pp, const Call *call, const Argument *argument)
{
    if (argument->end - argument->start < 2)
        return;
    const PpToken *first = &call->tokens.items[argument->start];
    if (!pp_begins_clauses(pp, (Slice){first->text, first->length}) || first[1].name == NONE)
        return;
    PpTokens tokens = pp_take_tokens(pp);
    for (size_t i = argument->start; i < argument->end; i++)
        vector_push(&tokens, call->tokens.items[i]);
    pp_begin_tokens(pp, tokens);
    pp_read_clauses(pp);
}

/* Only a computed #include or a _Pragma reads the string, and neither needs spaces in it. */
static void append_string(Preprocessor *pp, Call *call, const Argument *argument)
{
    PpToken string = any_string;
    read_clauses_in_argument(pp, call, argument);
    if (pp->reads_strings || (argument->start < argument->end &&
                              pp_names_pragma(&call->tokens.items[argument->start]))) {
        Buffer *text = &pp->scratch;
        buffer_set_length(text, 0);
        buffer_add_byte(text, '"');
        for (size_t i = argument->start; i < argument->end; i++) {
            const PpToken *token = &call->tokens.items[i];
            if (pp_may_expand(pp, 1 + (token->length / BYTES_PER_STEP)))
                buffer_add(text, token->text, token->length);
        }
        buffer_add_byte(text, '"');
        string = made_token(pp, buffer_slice(text));
    }
    if (argument->start < argument->end)
        string.watch = pp_watch_of_string(pp, &call->tokens.items[argument->start],
                                          argument->end - argument->start) &
                       WATCH_MASK;
    append(pp, call, &string, 1);
}

static void append_argument(Preprocessor *pp, Call *call, size_t index, bool before_paste)
{
    const Argument *argument = argument_at(call, index);
    size_t length = argument->end - argument->start;
    if (call->pastes && call->body.is_variadic && index + 1 == call->body.parameters &&
        !call->left_is_void && call->result.count && pp_is_byte(&vector_last(&call->result), ',')) {
        call->pastes = false;
        call->result.count -= length == 0;
    } else if (!call->pastes && !before_paste) {
        const PpTokens *expanded = expanded_argument(pp, call, index);
        append(pp, call, expanded->items, expanded->count);
        return;
    }
    append(pp, call, length ? &call->tokens.items[argument->start] : NULL, length);
}

static size_t closing_parenthesis(const PpToken *tokens, size_t open, size_t end)
{
    for (size_t depth = 0; open < end; open++) {
        depth += pp_is_byte(&tokens[open], '(');
        if (pp_is_byte(&tokens[open], ')') && --depth == 0)
            break;
    }
    return open;
}

static void substitute(Preprocessor *pp, Call *call)
{
    const PpToken *tokens = call->body.tokens;
    size_t count = call->body.count;
    size_t option_end = SIZE_MAX;
    for (size_t i = 0; i < count && pp_may_expand(pp, 1); i++) {
        const PpToken *token = &tokens[i];
        const PpToken *next = i + 1 < count ? token + 1 : &end_token;
        if (i == option_end)
            continue;
        if (token->parameter) {
            append_argument(pp, call, token->parameter - 1U, pp_is(next, "##"));
        } else if (pp_is(token, "##")) {
            call->pastes = true;
        } else if (next->parameter && pp_is_byte(token, '#')) {
            append_string(pp, call, argument_at(call, tokens[++i].parameter - 1U));
        } else if (call->body.is_variadic && pp_is(token, "__VA_OPT__") && pp_is_byte(next, '(')) {
            option_end = closing_parenthesis(tokens, ++i, count);
            pp_may_expand(pp, option_end - i);
            if (!expanded_argument(pp, call, call->body.parameters - 1)->count) {
                append(pp, call, NULL, 0);
                i = option_end;
            }
        } else {
            append(pp, call, token, !call->is_text);
        }
    }
}

static void expand(Preprocessor *pp, const PpToken *name, uint32_t macro, bool is_text)
{
    bool is_in_file = name->owner == NONE && name->file != NONE;
    if (is_in_file)
        pp->call = *name;
    if (is_in_file && !pp->depth && map_pair(name->file, name->offset) == pp->last_place)
        pp->outermost = *name;
    if (!is_text)
        pp_harvest_use(pp, name, macro);
    Call call = {.body = *pp_body(pp, macro), .result = pp_take_tokens(pp), .is_text = is_text};
    if (call.body.takes_arguments) {
        PpToken outer_call = pp->call; /* A #if among the arguments may expand macros too. */
        call.tokens = pp_take_tokens(pp);
        pp->open_calls++;
        collect_arguments(pp, &call);
        pp->open_calls--;
        pp->call = outer_call;
    }
    pp_may_expand(pp, 1 + call.tokens.count + call.arguments.count);
    if (is_text) {
        vector_push(&call.result, any_string);
        vector_last(&call.result).watch = WATCH_TEXT;
    }
    substitute(pp, &call);
    vector_each (argument, &call.arguments)
        pp_return_tokens(pp, &argument->expanded);
    vector_release(&call.arguments);
    pp_return_tokens(pp, &call.tokens);
    pp->bodies.items[macro].is_disabled = true;
    vector_push(&pp->expansions, (Expansion){call.result, 0, macro});
}

PpToken pp_next_expanded(Preprocessor *pp)
{
    for (;;) {
        PpToken token = pp_next_raw(pp);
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
        if (macro == NONE || is_bare || !pp_may_expand(pp, 0))
            return token;
        if (token.name == pp->counter_name &&
            pp->trace->macros.items[macro].origin == ORIGIN_BUILT_IN)
            return pp_count(pp, token, macro);
        if (pp->depth == DEEPEST_ARGUMENT) {
            pp_refuse(pp, "macro calls nest more than 1,000 deep");
            pp->expanded = pp->most_expanded + 1;
            return token;
        }
        expand(pp, &token, macro, is_text);
    }
}
