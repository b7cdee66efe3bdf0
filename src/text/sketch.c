/* First the directives are taken out and the brackets are paired. A declaration is then what stands
 * before a semicolon or a function's body, with whatever is in brackets passed over. */
#include "text/sketch.h"

#include "base/map.h"
#include "text/lexer.h"
#include "text/words.h"

enum { DEEPEST_SCOPE = 32, LONGEST_NAME = 200 };

typedef struct {
    Slice text;
    Arena *arena;
    Sketch *sketch;
    VECTOR(Token) tokens;
    Numbers ends; /* for each token, the last of its brackets if it opens any; else itself */
} Reader;

static Slice spelling(const Reader *reader, uint32_t at)
{
    return at < reader->tokens.count ? token_text(reader->text, reader->tokens.items[at])
                                     : slice_of("");
}

static bool is_among(const Reader *reader, uint32_t at, const char *list)
{
    return at < reader->tokens.count && list_has(list, spelling(reader, at));
}

static bool is_name(const Reader *reader, uint32_t at)
{
    return at < reader->tokens.count && reader->tokens.items[at].kind == TOKEN_WORD &&
           !word_is_keyword(spelling(reader, at)) && !is_among(reader, at, "final override");
}

/* ---- Directives and brackets ---- */

typedef struct {
    Numbers open;       /* the tokens of the brackets that are */
    Numbers conditions; /* for each #if at hand, how many were open before it */
    size_t skipped;     /* the count of conditions at which a branch is being skipped, or 0 */
} Pairing;

/* Branches that each open a brace, as two heads of one function do, must count only once. */
static void take_condition(Pairing *pairing, Slice word)
{
    size_t depth = pairing->conditions.count;
    if (slice_starts_with(word, "if")) {
        vector_push(&pairing->conditions, (uint32_t)pairing->open.count);
    } else if (depth && slice_is(word, "endif")) {
        pairing->skipped = pairing->skipped == depth ? 0 : pairing->skipped;
        pairing->conditions.count--;
    } else if (depth && slice_starts_with(word, "el") && !pairing->skipped &&
               vector_last(&pairing->conditions) != pairing->open.count) {
        pairing->skipped = depth;
    }
}

/* Gives the token after the directive. */
static Token take_directive(Reader *reader, Lexer *lexer, Token mark, Pairing *pairing)
{
    Token words[2] = {0};
    Token last = mark;
    Token token;
    for (size_t count = 0; (token = lexer_next_code(lexer)).kind != TOKEN_END &&
                           token.in_directive && !token.starts_line;
         last = token)
        if (count < COUNT_OF(words))
            words[count++] = token;
    Slice word = token_text(reader->text, words[0]);
    take_condition(pairing, word);
    if (slice_is(word, "define") && words[1].kind == TOKEN_WORD) {
        const char *name = arena_slice(reader->arena, token_text(reader->text, words[1]));
        vector_push(reader->sketch, (Sketched){name, name, SKETCHED_MACRO, false, words[1].offset,
                                               mark.offset, last.offset + last.length});
    }
    return token;
}

/* A brace also closes the parentheses that are still open within it. */
static void take_token(Reader *reader, Token token, Numbers *open)
{
    uint32_t at = (uint32_t)reader->tokens.count;
    vector_push(&reader->tokens, token);
    vector_push(&reader->ends, at);
    if (token.kind != TOKEN_PUNCTUATION)
        return;
    bool is_brace = is_among(reader, at, "}");
    if (is_among(reader, at, "( [ {"))
        vector_push(open, at);
    for (bool closes = is_among(reader, at, ") ] }"); closes && open->count;) {
        bool meets_brace = is_among(reader, vector_last(open), "{");
        if (is_brace || !meets_brace)
            reader->ends.items[open->items[--open->count]] = at;
        closes = is_brace && !meets_brace;
    }
}

static void read_tokens(Reader *reader)
{
    Pairing pairing = {0};
    Lexer lexer = lexer_start(reader->text, 0);
    for (Token token = lexer_next_code(&lexer); token.kind != TOKEN_END;) {
        if (token.in_directive) {
            token = take_directive(reader, &lexer, token, &pairing);
            continue;
        }
        if (!pairing.skipped)
            take_token(reader, token, &pairing.open);
        token = lexer_next_code(&lexer);
    }
    vector_each (at, &pairing.open)
        reader->ends.items[*at] = (uint32_t)reader->tokens.count - 1;
    vector_release(&pairing.open);
    vector_release(&pairing.conditions);
}

/* ---- Declarations ---- */

typedef struct {
    const char *name; /* with a :: behind it, or "" */
    uint32_t end;     /* the token after its last */
    unsigned depth;
    bool is_class;
} Scope;

/* What has been seen of a declaration. The numbers are tokens, or NONE. */
typedef struct {
    uint32_t start;
    uint32_t tag;      /* struct, class, union, enum or namespace */
    uint32_t name;     /* the likeliest so far */
    uint32_t function; /* the parenthesis that opens its parameters */
    bool is_typedef, is_extern;
    bool is_settled; /* the name is behind us: an initialiser, a size or the bases have begun */
    bool has_value;
} Head;

/* The name reaches from one token up to another. It takes in a `Class::` or a `~` before it. */
static Sketched *add(Reader *reader, const Scope *scope, Sketched made, uint32_t first,
                     uint32_t end)
{
    const Token *tokens = reader->tokens.items;
    made.offset = tokens[first].offset;
    first -= first && is_among(reader, first - 1, "~");
    uint32_t outer = first;
    while (outer >= 2 && is_among(reader, outer - 1, "::") && is_name(reader, outer - 2))
        outer -= 2;
    Buffer name = {0};
    buffer_add_string(&name, scope->name);
    size_t plain = name.length;
    for (uint32_t at = outer; at < end && name.length < plain + LONGEST_NAME; at++) {
        plain = at == first ? name.length : plain;
        if (at > outer && tokens[at].kind == TOKEN_WORD && tokens[at - 1].kind == TOKEN_WORD)
            buffer_add_byte(&name, ' ');
        buffer_add_slice(&name, spelling(reader, at));
    }
    made.qualified = arena_slice(reader->arena, buffer_slice(&name));
    made.name = made.qualified + plain;
    buffer_release(&name);
    vector_push(reader->sketch, made);
    return &vector_last(reader->sketch);
}

static Sketched spanning(const Reader *reader, SketchedKind kind, uint32_t first, uint32_t last)
{
    Token end = reader->tokens.items[last];
    return (Sketched){
        .kind = kind, .start = reader->tokens.items[first].offset, .end = end.offset + end.length};
}

/* A function that a macro defines, as TEST(parse) does, is called after both words. */
static void add_function(Reader *reader, const Scope *scope, const Head *head, uint32_t last)
{
    bool has_body = is_among(reader, last, "}");
    bool is_macro = head->name == head->start && !scope->is_class &&
                    word_lacks_lower_case(spelling(reader, head->name));
    if (!has_body && head->name == head->start && !scope->is_class)
        return;
    uint32_t end = is_macro ? MIN(head->function + 3, last) : head->function;
    Sketched *made = add(reader, scope,
                         spanning(reader, head->is_typedef ? SKETCHED_TYPEDEF : SKETCHED_FUNCTION,
                                  head->start, last),
                         head->name, end);
    made->is_declaration = !has_body && !head->is_typedef;
    if (is_macro && slice_ends_with(slice_of(made->name), ","))
        ((char *)made->name)[strlen(made->name) - 1] = ')';
}

static void add_declarator(Reader *reader, const Scope *scope, const Head *head, uint32_t last)
{
    if (head->name == NONE)
        return;
    if (head->function != NONE) {
        add_function(reader, scope, head, last);
    } else if (head->name > head->start && head->name - 1 != head->tag) {
        SketchedKind kind = scope->is_class ? SKETCHED_FIELD : SKETCHED_VARIABLE;
        add(reader, scope,
            spanning(reader, head->is_typedef ? SKETCHED_TYPEDEF : kind, head->start, last),
            head->name, head->name + 1)
            ->is_declaration = head->is_extern && !head->has_value;
    }
}

static void read_enumerators(Reader *reader, const Scope *scope, uint32_t at)
{
    for (; at < scope->end; at++) {
        uint32_t first = at;
        while (at < scope->end && !is_among(reader, at, ","))
            at = reader->ends.items[at] + 1;
        if (is_name(reader, first) && !is_among(reader, first + 1, "("))
            add(reader, scope, spanning(reader, SKETCHED_ENUMERATOR, first, at - 1), first,
                first + 1);
    }
}

static void read_scope(Reader *reader, const Scope *scope, uint32_t at);

static SketchedKind kind_of_tag(const Reader *reader, uint32_t tag)
{
    if (is_among(reader, tag, "enum"))
        return SKETCHED_ENUM;
    if (is_among(reader, tag, "union"))
        return SKETCHED_UNION;
    return is_among(reader, tag, "class") ? SKETCHED_CLASS : SKETCHED_STRUCT;
}

/* The braces of a type, a namespace or an `extern "C"`. */
static void read_body(Reader *reader, const Scope *outer, const Head *head, uint32_t brace)
{
    uint32_t last = reader->ends.items[brace];
    Scope inner = {outer->name, last, outer->depth + 1,
                   head->tag != NONE && !is_among(reader, head->tag, "namespace")};
    bool is_enum = is_among(reader, head->tag, "enum");
    uint32_t name = head->name;
    if (name == NONE && head->is_typedef && is_name(reader, last + 1))
        name = last + 1;
    if (name != NONE && head->tag != NONE) {
        const char *qualified =
            add(reader, outer, spanning(reader, kind_of_tag(reader, head->tag), head->start, last),
                name, name + 1)
                ->qualified;
        reader->sketch->count -= !inner.is_class || name != head->name;
        if (!is_enum || is_among(reader, head->tag + 1, "class struct"))
            inner.name = arena_format(reader->arena, "%s::", qualified);
    }
    if (is_enum)
        read_enumerators(reader, &inner, brace + 1);
    else if (inner.depth < DEEPEST_SCOPE)
        read_scope(reader, &inner, brace + 1);
}

/* Whether the parentheses are empty or declare something, as those of an attribute do not. */
static bool holds_parameters(const Reader *reader, uint32_t open)
{
    enum { TOKENS_LOOKED_AT = 8 };
    uint32_t end = MIN(reader->ends.items[open], open + TOKENS_LOOKED_AT);
    bool is_so = end == open + 1;
    for (uint32_t at = open + 1; at < end; at++)
        is_so |= reader->tokens.items[at].kind == TOKEN_WORD &&
                 (!is_name(reader, at) || is_name(reader, at + 1) ||
                  is_among(reader, at + 1, "* & && :: <"));
    return is_so;
}

static void take_parenthesis(const Reader *reader, Head *head, uint32_t at)
{
    Slice callee = spelling(reader, at - 1);
    bool is_attribute = head->name != NONE && !holds_parameters(reader, at) &&
                        is_name(reader, at - 1) &&
                        (slice_starts_with(callee, "__") || word_lacks_lower_case(callee));
    if (is_attribute || (head->function != NONE && holds_parameters(reader, head->function)))
        return;
    if (is_among(reader, at + 1, "* &") && is_name(reader, at + 2) &&
        is_among(reader, reader->ends.items[at] + 1, "( [")) { /* as in `int (*next)(void)` */
        head->name = at + 2;
        head->function = NONE;
        head->is_settled = true;
    } else if (at > head->start && is_name(reader, at - 1) &&
               (head->function == NONE || holds_parameters(reader, at))) {
        head->name = at - 1;
        head->function = at;
    }
}

/* Gives the token's last one: that of its brackets, or of a template's arguments. */
static uint32_t take_word_or_sign(const Reader *reader, const Scope *scope, Head *head, uint32_t at)
{
    head->has_value |= is_among(reader, at, "=");
    head->is_settled |=
        is_among(reader, at, "= :") || (is_among(reader, at, "[") && head->name != NONE);
    if (head->is_settled)
        return reader->ends.items[at];
    head->is_typedef |= is_among(reader, at, "typedef") ||
                        (is_among(reader, at, "using") && is_among(reader, at + 2, "="));
    head->is_extern |= is_among(reader, at, "extern using friend");
    if (is_among(reader, at, "<")) {
        for (size_t depth = 1; depth && at + 1 < scope->end && !is_among(reader, at + 1, "; {");) {
            at = reader->ends.items[at + 1];
            depth += is_among(reader, at, "<");
            depth -= MIN(depth, is_among(reader, at, "> >>") ? spelling(reader, at).length : 0);
        }
    } else if (is_among(reader, at, "operator")) {
        head->name = at++;
        while (at + 1 < scope->end && !is_among(reader, at + 1, "( ; {"))
            at++;
        head->function = at + 1;
        head->is_settled = true;
    } else if (is_among(reader, at, "(")) {
        take_parenthesis(reader, head, at);
    } else if (is_among(reader, at, "struct class union enum namespace") && head->tag == NONE) {
        *head = (Head){head->start, at, NONE, NONE, head->is_typedef, .is_extern = head->is_extern};
    } else if (is_name(reader, at) && !is_among(reader, at + 1, "(") &&
               (head->function == NONE || !holds_parameters(reader, head->function))) {
        head->name = at;
        head->function = NONE;
    }
    return at < scope->end && !is_among(reader, head->name, "operator") ? reader->ends.items[at]
                                                                        : at;
}

/* As in `int n{1}`, or a member's in a constructor's list. */
static bool is_value_in_braces(Reader *reader, const Head *head, bool is_function, uint32_t at)
{
    return head->has_value || (is_function ? is_among(reader, reader->ends.items[at] + 1, ", {")
                                           : head->tag == NONE && head->name != NONE);
}

/* Gives the token after the declaration. */
static uint32_t read_declaration(Reader *reader, const Scope *scope, uint32_t at)
{
    Head head = {at, NONE, NONE, .function = NONE};
    for (; at < scope->end; at++) {
        bool is_function = head.function != NONE;
        if (is_among(reader, at, "public private protected") && is_among(reader, at + 1, ":"))
            return at + 2;
        if (is_among(reader, at, ";") ||
            (is_among(reader, at, ",") && (!is_function || !head.is_settled) &&
             (head.has_value || head.tag == NONE || !head.is_settled))) {
            add_declarator(reader, scope, &head, at);
            if (is_among(reader, at, ";"))
                break;
            head =
                (Head){head.start, NONE, NONE, NONE, head.is_typedef, .is_extern = head.is_extern};
        } else if (!is_among(reader, at, "{")) {
            at = take_word_or_sign(reader, scope, &head, at);
        } else if (is_value_in_braces(reader, &head, is_function, at)) {
            at = reader->ends.items[at];
        } else if (is_function) {
            add_function(reader, scope, &head, reader->ends.items[at]);
            return reader->ends.items[at] + 1;
        } else {
            read_body(reader, scope, &head, at);
            at = reader->ends.items[at];
            if (head.tag == NONE || is_among(reader, head.tag, "namespace"))
                break;
            head = (Head){head.start, NONE, NONE, NONE, .is_typedef = head.is_typedef};
        }
    }
    return at + 1;
}

static void read_scope(Reader *reader, const Scope *scope, uint32_t at)
{
    while (at < scope->end)
        at = read_declaration(reader, scope, at);
}

void sketch_text(Slice text, Arena *arena, Sketch *sketch)
{
    Reader reader = {.text = text, .arena = arena, .sketch = sketch};
    read_tokens(&reader);
    read_scope(&reader, &(Scope){.name = "", .end = (uint32_t)reader.tokens.count}, 0);
    vector_release(&reader.tokens);
    vector_release(&reader.ends);
}
