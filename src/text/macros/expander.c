/* Reads through a stack of pending tokens, and replaces calls: see expander.h.
 *
 * Spaces are kept as the compiler keeps them, since # shows them. A replacement starts with the
 * space of the name or parameter that it replaces, and an empty one hands that on. */
#include "text/macros/expander.h"

#include <assert.h>

/* A body while its arguments are put in. */
typedef struct {
    Expander *expander;
    OpenMacroCall *call;
    PpTokens result;
    bool keeps_arguments; /* as they were written */
    bool pastes;          /* a ## waits for its right side */
    bool left_is_void;    /* its left side was an empty argument */
    bool owes_space;      /* to the next token */
} Substitution;

void expander_release(Expander *expander)
{
    vector_each (pending, &expander->pending)
        vector_release(&pending->tokens);
    vector_each (tokens, &expander->spare)
        vector_release(tokens);
    vector_release(&expander->pending);
    vector_release(&expander->is_disabled);
    vector_release(&expander->spare);
    vector_release(&expander->made_text);
    arena_release(&expander->arena);
    buffer_release(&expander->scratch);
}

/* ---- Reading ---- */

PpTokens expander_take_tokens(Expander *expander)
{
    return expander->spare.count ? expander->spare.items[--expander->spare.count] : (PpTokens){0};
}

void expander_return_tokens(Expander *expander, PpTokens *tokens)
{
    tokens->count = 0;
    if (tokens->items)
        vector_push(&expander->spare, *tokens);
    *tokens = (PpTokens){0};
}

void expander_begin_tokens(Expander *expander, PpTokens tokens)
{
    vector_push(&expander->pending, (PendingTokens){.tokens = tokens, .macro = NONE});
    expander->owes_space = false;
}

void expander_begin_copy(Expander *expander, const PpToken *tokens, size_t count)
{
    PpTokens copy = expander_take_tokens(expander);
    vector_reserve(&copy, count);
    for (; copy.count < count; copy.count++)
        copy.items[copy.count] = tokens[copy.count];
    expander_begin_tokens(expander, copy);
}

/* Gives whether they were a macro's. */
static bool pop_pending(Expander *expander)
{
    PendingTokens *top = &expander->pending.items[--expander->pending.count];
    expander_return_tokens(expander, &top->tokens);
    expander->owes_space |= top->ends_in_space;
    if (top->macro != NONE)
        expander->is_disabled.items[top->macro] = false;
    return top->macro != NONE;
}

void expander_end_tokens(Expander *expander)
{
    while (pop_pending(expander)) {
    }
    expander->owes_space = false;
}

/* The innermost tokens that have something to say, or NULL for the file. */
static PendingTokens *current_pending(Expander *expander)
{
    while (expander->pending.count) {
        PendingTokens *top = &vector_last(&expander->pending);
        if (top->at < top->tokens.count || top->macro == NONE)
            return top;
        pop_pending(expander);
    }
    return NULL;
}

PpToken expander_next(Expander *expander)
{
    PendingTokens *top = current_pending(expander);
    if (!top) {
        expander->owes_space = false; /* # quotes nothing that follows a call in the file. */
        return expander->host->next_from_file(expander);
    }
    if (top->at == top->tokens.count)
        return PP_END_TOKEN;
    PpToken token = top->tokens.items[top->at++];
    token.follows_space |= expander->owes_space;
    expander->owes_space = false;
    if (token.name != NONE) {
        uint32_t macro = expander->defined->items[token.name];
        if (macro < expander->is_disabled.count && expander->is_disabled.items[macro])
            token.is_painted = true;
    }
    return token;
}

const PpToken *expander_peek(Expander *expander)
{
    static const PpToken end = {.text = "", .name = NONE, .file = NONE, .owner = NONE};
    const PendingTokens *top = current_pending(expander);
    if (!top)
        return NULL;
    return top->at < top->tokens.count ? &top->tokens.items[top->at] : &end;
}

/* ---- Calls ---- */

static void collect_arguments(Expander *expander, OpenMacroCall *call)
{
    expander_next(expander);
    size_t start = 0;
    for (size_t depth = 0;;) {
        PpToken token = expander_next(expander);
        bool closes = token.kind == TOKEN_END || (depth == 0 && pp_is_byte(&token, ')'));
        bool takes_commas =
            call->body.is_variadic && call->arguments.count + 1 >= call->body.parameters;
        if (closes || (depth == 0 && !takes_commas && pp_is_byte(&token, ','))) {
            vector_push(&call->arguments,
                        (MacroArgument){.start = start, .end = call->tokens.count});
            start = call->tokens.count + 1;
        }
        if (closes) {
            call->last = token;
            break;
        }
        depth += pp_is_byte(&token, '(');
        depth -= pp_is_byte(&token, ')');
        vector_push(&call->tokens, token);
    }
    call->omits_last = call->arguments.count < call->body.parameters || !call->tokens.count;
    while (call->arguments.count < call->body.parameters)
        vector_push(&call->arguments, (MacroArgument){0});
}

OpenMacroCall expander_read_call(Expander *expander, const PpToken *name, MacroBody body)
{
    OpenMacroCall call = {.body = body, .last = *name, .follows_space = name->follows_space};
    if (body.takes_arguments) {
        call.tokens = expander_take_tokens(expander);
        collect_arguments(expander, &call);
    }
    expander_may_go_on(expander, 1 + call.tokens.count);
    return call;
}

static MacroArgument *argument_at(const OpenMacroCall *call, size_t index)
{
    assert(call->arguments.items && index < call->arguments.count);
    return &call->arguments.items[index];
}

static TokenRun raw_argument(const OpenMacroCall *call, size_t index)
{
    const MacroArgument *argument = argument_at(call, index);
    size_t count = argument->end - argument->start;
    return (TokenRun){count ? &call->tokens.items[argument->start] : NULL, count};
}

static TokenRun expanded_argument(const Substitution *work, size_t index)
{
    MacroArgument *argument = argument_at(work->call, index);
    TokenRun raw = raw_argument(work->call, index);
    if (!argument->is_expanded && raw.count) {
        argument->is_expanded = true;
        argument->expanded = expander_take_tokens(work->expander);
        work->expander->host->expand_argument(work->expander, raw.items, raw.count,
                                              &argument->expanded);
    }
    return (TokenRun){argument->expanded.items, argument->expanded.count};
}

/* The first token gets the space that is owed, and loses its own. Pasting counts by its bytes,
 * since a token can double without there being more of them. */
static void append(Substitution *work, TokenRun run)
{
    Expander *expander = work->expander;
    PpTokens *result = &work->result;
    bool pastes = work->pastes && !work->left_is_void && run.count && result->count;
    size_t bytes = pastes ? (size_t)vector_last(result).length + run.items[0].length : 0;
    if (!expander_may_go_on(expander, run.count + (bytes / BYTES_PER_STEP)))
        return;
    size_t first = result->count;
    if (pastes) {
        PpToken made = expander->host->paste(expander, &vector_last(result), run.items);
        made.follows_space = vector_last(result).follows_space;
        vector_last(result) = made;
    }
    vector_reserve(result, run.count);
    for (size_t i = pastes; i < run.count; i++)
        result->items[result->count++] = run.items[i];
    if (run.count && !pastes)
        result->items[first].follows_space = work->owes_space;
    work->owes_space &= !run.count;
    work->left_is_void = run.count == 0 && (!work->pastes || work->left_is_void);
    work->pastes = false;
}

static void append_string(Substitution *work, TokenRun run)
{
    PpToken string = work->expander->host->quote(work->expander, run.items, run.count);
    append(work, (TokenRun){&string, 1});
}

static void append_argument(Substitution *work, size_t index, bool before_paste)
{
    const MacroBody *body = &work->call->body;
    TokenRun raw = raw_argument(work->call, index);
    if (work->pastes && body->is_variadic && index + 1 == body->parameters && !work->left_is_void &&
        work->result.count && pp_is_byte(&vector_last(&work->result), ',')) {
        work->pastes = false;
        work->result.count -= work->call->omits_last;
        work->owes_space = raw.count && raw.items[0].follows_space;
    } else if (!work->pastes && !before_paste && !work->keeps_arguments) {
        raw = expanded_argument(work, index);
    }
    append(work, raw);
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

static bool begins_option(const MacroBody *body, size_t at, size_t end)
{
    return body->is_variadic && at + 1 < end && pp_is(&body->tokens[at], "__VA_OPT__") &&
           pp_is_byte(&body->tokens[at + 1], '(');
}

static void substitute(Substitution *work, size_t start, size_t end, bool is_in_option);

/* For the __VA_OPT__ at `at`. Gives where it closes. */
static size_t append_option(Substitution *work, size_t at, bool is_quoted)
{
    const MacroBody *body = &work->call->body;
    size_t end = closing_parenthesis(body->tokens, at + 1, body->count);
    expander_may_go_on(work->expander, end - at);
    Substitution inner = {work->expander, work->call, expander_take_tokens(work->expander),
                          .keeps_arguments = work->keeps_arguments};
    if (expanded_argument(work, body->parameters - 1).count)
        substitute(&inner, at + 2, end, true);
    (is_quoted ? append_string : append)(work, (TokenRun){inner.result.items, inner.result.count});
    expander_return_tokens(work->expander, &inner.result);
    return end;
}

static void substitute(Substitution *work, size_t start, size_t end, bool is_in_option)
{
    const MacroBody *body = &work->call->body;
    for (size_t i = start; i < end && expander_may_go_on(work->expander, 1); i++) {
        const PpToken *token = &body->tokens[i];
        const PpToken *next = i + 1 < end ? token + 1 : NULL;
        if (pp_is(token, "##")) {
            work->pastes = true;
            continue;
        }
        work->owes_space |= token->follows_space && !work->pastes;
        bool quotes = next && pp_is_byte(token, '#');
        if (token->parameter)
            append_argument(work, token->parameter - 1U, next && pp_is(next, "##"));
        else if (quotes && next->parameter)
            append_string(work, raw_argument(work->call, body->tokens[++i].parameter - 1U));
        else if (!is_in_option && begins_option(body, i + quotes, end))
            i = append_option(work, i + quotes, quotes);
        else
            append(work, (TokenRun){token, 1});
    }
}

void expander_replace(Expander *expander, OpenMacroCall *call, uint32_t macro, PpTokens *written)
{
    Substitution work = {expander, call, .result = expander_take_tokens(expander),
                         .owes_space = call->follows_space};
    substitute(&work, 0, call->body.count, false);
    if (written) {
        Substitution plain = {expander, call, expander_take_tokens(expander),
                              .keeps_arguments = true};
        substitute(&plain, 0, call->body.count, false);
        *written = plain.result;
    }
    vector_each (argument, &call->arguments)
        expander_return_tokens(expander, &argument->expanded);
    vector_release(&call->arguments);
    expander_return_tokens(expander, &call->tokens);
    if (macro >= expander->is_disabled.count)
        vector_fill(&expander->is_disabled, (size_t)macro + 1, false);
    expander->is_disabled.items[macro] = true;
    vector_push(&expander->pending, (PendingTokens){work.result, 0, macro, work.owes_space});
}
