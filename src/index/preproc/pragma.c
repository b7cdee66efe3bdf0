/* The pragmas that change what later text means. The state of #pragma pack is traced as a macro
 * that all text uses, so that a header read under another packing fails the check. */
#include "index/preproc/state.h"

#define STACK_NAME "$packs"
#define NO_PACKING "-"

/* Each push copies the stack, so this is what keeps many of them from taking quadratic room. */
enum { LONGEST_STACK = 1024 };

/* The body of a macro that holds a state: each word with a space before it. Empty for NONE. */
static Slice state_of(const Preprocessor *pp, uint32_t macro)
{
    if (macro == NONE)
        return slice_of("");
    const char *text = pp->trace->strings.items + pp->trace->macros.items[macro].text;
    return slice_of(text + strcspn(text, " "));
}

static uint32_t state_macro(Preprocessor *pp, const char *name, Slice first, Slice second)
{
    if (!first.length && !second.length)
        return NONE;
    buffer_set_length(&pp->scratch, 0);
    buffer_format(&pp->scratch, "%s%.*s%.*s", name, SLICE_ARGUMENTS(first),
                  SLICE_ARGUMENTS(second));
    return pp_text_macro(pp, buffer_slice(&pp->scratch), ORIGIN_COMMAND);
}

/* A precompiled header keeps the stack of packings, so that is a macro too, with a word for each.
 */
static void push_packing(Preprocessor *pp, uint32_t packing)
{
    uint32_t name = trace_name(pp->trace, slice_of(STACK_NAME));
    Slice stack = state_of(pp, pp_use(pp, name, USE_FULL));
    Slice top = packing == NONE ? slice_of(" " NO_PACKING) : state_of(pp, packing);
    if (stack.length + top.length <= LONGEST_STACK)
        pp_set_macro(pp, name, state_macro(pp, STACK_NAME, stack, top));
    else if (pp->traces_uses) /* Only the check reads the packing. */
        pp_refuse(pp, "#pragma pack is pushed too many times");
}

/* A pop that finds nothing leaves the packing as it is. */
static uint32_t pop_packing(Preprocessor *pp, uint32_t packing)
{
    uint32_t name = trace_name(pp->trace, slice_of(STACK_NAME));
    uint32_t stack = pp_use(pp, name, USE_FULL);
    const char *words = state_of(pp, stack).data;
    if (!*words)
        return packing;
    Slice top = slice_of(strrchr(words, ' '));
    size_t below = (size_t)(top.data - words);
    packing =
        slice_is(top, " " NO_PACKING) ? NONE : state_macro(pp, PACKING_NAME, top, slice_of(""));
    pp_set_macro(
        pp, name,
        state_macro(pp, STACK_NAME, slice_range(state_of(pp, stack), 0, below), slice_of("")));
    return packing;
}

static void pack(Preprocessor *pp, Lexer *lexer)
{
    uint32_t name = pp->packing_name;
    uint32_t macro = pp_use(pp, name, USE_FULL);
    bool is_empty = true;
    for (Token token; (token = lexer_next_code(lexer)).kind != TOKEN_END;) {
        Slice text = token_text(lexer->text, token);
        if (token.kind == TOKEN_PUNCTUATION)
            continue;
        is_empty = false;
        if (slice_is(text, "push")) {
            push_packing(pp, macro);
        } else if (slice_is(text, "pop")) {
            macro = pop_packing(pp, macro);
        } else {
            if (token.kind == TOKEN_WORD)
                pp_use(pp, trace_name(pp->trace, text), USE_FULL);
            macro = state_macro(pp, PACKING_NAME, slice_of(" "), text);
        }
    }
    pp_set_macro(pp, name, is_empty ? NONE : macro);
}

/* A precompiled header does not keep what was pushed. So a push is traced as a macro too, and a pop
 * that finds nothing depends on there being none. */
static uint32_t pushed_name(Preprocessor *pp, Slice macro_name)
{
    buffer_set_length(&pp->scratch, 0);
    buffer_format(&pp->scratch, "$pushed_%.*s", SLICE_ARGUMENTS(macro_name));
    return trace_name(pp->trace, buffer_slice(&pp->scratch));
}

static Slice quoted_operand(Lexer *lexer)
{
    lexer_next_code(lexer);
    Slice quoted = lexer_take(lexer);
    return slice_range(quoted, 1, quoted.length - 1);
}

static void push_macro(Preprocessor *pp, Lexer *lexer)
{
    Slice text = quoted_operand(lexer);
    uint32_t name = trace_name(pp->trace, text);
    uint32_t marker = pushed_name(pp, text);
    PushedMacro pushed = {pp_use(pp, name, USE_FULL), pp->trace->defined.items[marker],
                          map_intern(&pp->push_by_name, name, 0)};
    vector_push(&pp->pushed, pushed);
    map_put(&pp->push_by_name, name, (uint32_t)pp->pushed.count);
    pp_set_macro(pp, marker, pp_text_macro(pp, buffer_slice(&pp->scratch), ORIGIN_COMMAND));
}

static void pop_macro(Preprocessor *pp, Lexer *lexer)
{
    Slice text = quoted_operand(lexer);
    uint32_t name = trace_name(pp->trace, text);
    uint32_t marker = pushed_name(pp, text);
    uint32_t latest = map_intern(&pp->push_by_name, name, 0);
    if (latest) {
        const PushedMacro *pushed = &pp->pushed.items[latest - 1];
        pp_set_macro(pp, name, pushed->macro);
        pp_set_macro(pp, marker, pushed->outer_marker);
        map_put(&pp->push_by_name, name, pushed->outer);
    } else if (pp->traces_uses) {
        pp_add_event(pp, EVENT_USE, marker, NONE);
    }
}

typedef struct {
    const char *name;
    void (*apply)(Preprocessor *pp, Lexer *operand);
} Pragma;

static const Pragma *find_pragma(Slice word)
{
    static const Pragma pragmas[] = {
        {"pack", pack}, {"push_macro", push_macro}, {"pop_macro", pop_macro}};
    for (size_t i = 0; i < COUNT_OF(pragmas); i++)
        if (slice_is(word, pragmas[i].name))
            return &pragmas[i];
    return NULL;
}

bool pp_names_pragma(const PpToken *word)
{
    return find_pragma(pp_spelling(word)) != NULL;
}

static void apply_pragma(Preprocessor *pp, Lexer lexer)
{
    const Pragma *pragma = find_pragma(lexer_take(&lexer));
    if (pragma)
        pragma->apply(pp, &lexer);
}

void pp_pragma(Preprocessor *pp, const Directive *directive)
{
    const FileFrame *frame = &vector_last(&pp->frames);
    if (pp_begins_clauses(pp, token_text(source_text(frame->source), directive->word))) {
        pp_begin_operand(pp, frame, directive);
        pp_read_clauses(pp);
    } else {
        apply_pragma(pp, source_operand_lexer(frame->source, directive));
    }
}

/* Each token gets the place that it has within the string. */
static void read_quoted_clauses(Preprocessor *pp, const PpToken *string, const char *quote)
{
    Lexer lexer = lexer_start((Slice){string->text, string->length - 1},
                              (uint32_t)(quote + 1 - string->text));
    Token token = lexer_next_code(&lexer);
    if (string->file == NONE || !pp_begins_clauses(pp, token_text(lexer.text, token)))
        return;
    PpTokens tokens = expander_take_tokens(&pp->expander);
    for (; token.kind != TOKEN_END; token = lexer_next_code(&lexer)) {
        PpToken made = pp_token(pp, lexer.text, token, string->file);
        made.offset += string->offset;
        made.owner = string->owner;
        vector_push(&tokens, made);
    }
    expander_begin_tokens(&pp->expander, tokens);
    pp_read_quoted_clauses(pp);
}

void pp_pragma_operator(Preprocessor *pp, const PpToken *string)
{
    pp_all_watched_matter(pp);
    pp_texts_matter(pp);
    const char *quote = memchr(string->text, '"', string->length);
    if (!quote)
        return;
    if (quote + 1 < string->text + string->length)
        read_quoted_clauses(pp, string, quote);
    Buffer text = {0};
    for (const char *at = quote + 1; at + 1 < string->text + string->length; at++)
        if (*at != '\\')
            buffer_add_byte(&text, *at);
    apply_pragma(pp, lexer_start(buffer_slice(&text), 0));
    buffer_release(&text);
}
