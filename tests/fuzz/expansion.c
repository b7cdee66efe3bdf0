/* The expander as a reader drives it, the layout of what comes out, and the conditions of a text.
 * The input is macros, one on a line as after #define, then a form feed and the text. The layout
 * may add nothing but white space. */
#include "support/fuzz.h"

#include "base/hash.h"
#include "text/branch_lines.h"
#include "text/macros/layout.h"

enum { MOST_STEPS = 20000, DEEPEST = 100 };

typedef struct {
    Expander expander;
    Lexer lexer;
    Map names;
    Numbers defined;
    VECTOR(MacroBody) bodies;
    unsigned depth;
} Host;

static uint32_t name_of(Expander *expander, Slice word)
{
    Host *host = (Host *)expander;
    uint32_t name = map_intern(&host->names, hash_slice(word), (uint32_t)host->defined.count);
    vector_fill(&host->defined, (size_t)name + 1, NONE);
    return name;
}

static PpToken next_from_file(Expander *expander)
{
    return expander_lex(expander, &((Host *)expander)->lexer);
}

static bool parenthesis_follows(Host *host)
{
    const PpToken *next = expander_peek(&host->expander);
    Lexer ahead = host->lexer;
    return next ? pp_is_byte(next, '(')
                : slice_is(token_text(ahead.text, lexer_next_code(&ahead)), "(");
}

static void expand_rest(Host *host, PpTokens *out)
{
    Expander *expander = &host->expander;
    for (PpToken token; (token = expander_next(expander)).kind != TOKEN_END;) {
        uint32_t macro =
            token.name == NONE || token.is_painted ? NONE : host->defined.items[token.name];
        if (macro >= host->bodies.count || host->depth == DEEPEST ||
            !expander_may_go_on(expander, 0) ||
            (host->bodies.items[macro].takes_arguments && !parenthesis_follows(host))) {
            vector_push(out, token);
            continue;
        }
        PpTokens written = {0};
        OpenMacroCall call = expander_read_call(expander, &token, host->bodies.items[macro]);
        expander_replace(expander, &call, macro, &written);
        expander_return_tokens(expander, &written);
    }
}

static void expand_argument(Expander *expander, const PpToken *tokens, size_t count, PpTokens *out)
{
    Host *host = (Host *)expander;
    expander_begin_copy(expander, tokens, count);
    host->depth++;
    expand_rest(host, out);
    host->depth--;
    expander_end_tokens(expander);
}

static void exhausted(Expander *expander)
{
    assert(expander->expanded > MOST_STEPS);
}

static void check_layout(const PpTokens *tokens)
{
    Buffer text = {0};
    layout_code(tokens->items, tokens->count, &text);
    size_t at = 0;
    vector_each (token, tokens) {
        while (at < text.length && (text.data[at] == ' ' || text.data[at] == '\n'))
            at++;
        assert(slice_equal(slice_range(buffer_slice(&text), at, at + token->length),
                           pp_spelling(token)));
        at += token->length;
    }
    assert(at == text.length);
    buffer_release(&text);
}

static void check_conditions(Slice text, Arena *arena)
{
    BranchLines lines = {0};
    branch_lines_find(text, 0, arena, &lines);
    vector_each (line, &lines)
        assert(text.data[line->hash] == '#' && line->hash < line->end && line->end <= text.length &&
               (line == lines.items || line[-1].end <= line->hash));
    vector_release(&lines);
}

static void run(void *fixture, Slice input)
{
    static const ExpanderHost calls = {name_of,       next_from_file,     expand_argument,
                                       expander_join, expander_stringify, exhausted};
    (void)fixture;
    Host host = {.expander = {&calls, &host.defined, .most_expanded = MOST_STEPS}};
    for (Slice macros = fuzz_take_until(&input, '\f'); macros.length;) {
        Slice definition = fuzz_take_until(&macros, '\n');
        Lexer lexer = lexer_start(definition, 0);
        uint32_t name = expander_lex(&host.expander, &lexer).name;
        if (name == NONE)
            continue;
        host.defined.items[name] = (uint32_t)host.bodies.count;
        vector_push(&host.bodies, expander_parse_body(&host.expander, definition));
    }
    host.lexer = lexer_start(input, 0);
    PpTokens tokens = {0};
    expand_rest(&host, &tokens);
    check_layout(&tokens);
    check_conditions(input, &host.expander.arena);
    vector_release(&tokens);
    vector_release(&host.bodies);
    vector_release(&host.defined);
    map_release(&host.names);
    expander_release(&host.expander);
}

const FuzzTarget fuzz_target = {.run = run};
