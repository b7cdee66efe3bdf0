/* Braces hold values if they follow an equals sign or stand among values. Others, as in
 * `Point p{1, 2}`, do unless a semicolon inside shows them to be a block. */
#include "text/fills.h"

#include "text/lexer.h"
#include "text/words.h"

/* These bound the work for each brace: the words before it that count, and the tokens after it
 * among which a semicolon is looked for. */
enum { MOST_NAMES = 16, MOST_AHEAD = 256 };

/* What has been read of a statement, or of one item of a list, before its braces or its value. */
typedef struct {
    size_t first_name;
    unsigned run; /* how many words have just come in a row */
    bool declares;
    bool is_pointer, is_array;
    bool opens_body; /* of an enum or a namespace */
} Head;

typedef struct {
    Head head;       /* before the brace */
    size_t end_name; /* of that head */
    bool is_list, is_untyped, has_filled;
    unsigned parentheses; /* that are open inside */
} Braces;

typedef struct {
    Slice text;
    Lexer lexer;
    Token earlier, before, token; /* three in a row */
    Head head;
    VECTOR(Slice) names; /* the words of the heads that are open */
    VECTOR(Braces) open; /* the first stands for the file */
    Fills *fills;
} Reader;

static char mark(const Reader *reader, Token token)
{
    return token_sign(reader->text, token);
}

static bool is_mark(const Reader *reader, Token token, const char *marks)
{
    char sign = mark(reader, token);
    return sign && strchr(marks, sign);
}

static bool is_among(const Reader *reader, Token token, const char *list)
{
    return token.length && list_has(list, token_text(reader->text, token));
}

static void start_head(Reader *reader)
{
    reader->names.count = vector_last(&reader->open).end_name;
    reader->head = (Head){.first_name = reader->names.count};
}

static void add_fill(Reader *reader, Slice name)
{
    if (!name.length || !word_is_keyword(name))
        vector_push(reader->fills, (Fill){reader->token.offset, name});
}

static void add_fills(Reader *reader, Head head, size_t end_name)
{
    for (size_t i = end_name; i > head.first_name && end_name - i < MOST_NAMES; i--)
        if (!head.is_pointer)
            add_fill(reader, reader->names.items[i - 1]);
}

/* The token starts an item. `{0}` fits any struct, and the braces in an array are its elements. */
static void read_item(Reader *reader, Braces *braces)
{
    if (braces->has_filled || is_mark(reader, reader->token, ".[}") ||
        (mark(reader, reader->token) == '{' && braces->head.is_array) ||
        (mark(reader, reader->before) == '{' && is_among(reader, reader->token, "0 NULL nullptr")))
        return;
    braces->has_filled = true;
    add_fills(reader, braces->head, braces->end_name);
    if (braces->is_untyped)
        add_fill(reader, slice_of(""));
}

static bool holds_a_statement(const Reader *reader)
{
    Lexer ahead = reader->lexer;
    for (int depth = 1, left = MOST_AHEAD; depth && left; left--) {
        char sign = mark(reader, lexer_next_code(&ahead));
        if (sign == ';')
            return true;
        depth += (sign == '{') - (sign == '}');
    }
    return false;
}

static void open_braces(Reader *reader)
{
    Braces outer = vector_last(&reader->open);
    Braces braces = {.head = reader->head, .end_name = reader->names.count, .is_list = true};
    size_t words = braces.end_name - braces.head.first_name;
    bool is_assigned = mark(reader, reader->before) == '=';
    if (outer.is_list && !outer.parentheses &&
        (!words || (is_assigned && mark(reader, reader->earlier) == ']'))) {
        /* A part of the outer value, or an element of it. */
        braces.head = outer.head;
        braces.end_name = outer.end_name;
        braces.is_untyped = outer.is_untyped;
    } else if (is_assigned) {
        braces.is_untyped = words == 1 && !braces.head.declares && !outer.is_list;
    } else {
        /* A list that a macro passes on is more often another macro's than a function's. */
        braces.is_untyped =
            (is_mark(reader, reader->before, "(,") && !reader->token.in_directive) ||
            is_among(reader, reader->before, "return");
        braces.is_list = !braces.head.opens_body &&
                         !is_among(reader, reader->earlier, "struct class union") &&
                         !holds_a_statement(reader);
    }
    /* Among values, nothing shows which are arrays. */
    braces.head.is_array |= outer.is_list;
    vector_push(&reader->open, braces);
    start_head(reader);
}

/* In `struct point p = ORIGIN`, the macro may be a list. */
static void read_assigned(Reader *reader)
{
    Slice value = token_text(reader->text, reader->token);
    if (reader->token.kind == TOKEN_WORD && word_lacks_lower_case(value) && reader->head.declares)
        add_fills(reader, reader->head, reader->names.count);
    start_head(reader);
}

/* From sizeof or offsetof, as in `BUILD_BUG_ON(sizeof(struct header) != 16)`. */
static void read_measure(Reader *reader)
{
    Lexer ahead = reader->lexer;
    Token token = lexer_next_code(&ahead);
    Token type = {0};
    if (mark(reader, token) != '(')
        return;
    for (int left = MOST_NAMES; left; left--) {
        token = lexer_next_code(&ahead);
        if (token.kind != TOKEN_WORD && !is_among(reader, token, "::"))
            break;
        type = token;
    }
    if (mark(reader, token) == ',' && lexer_next_code(&ahead).kind == TOKEN_WORD)
        token = lexer_next_code(&ahead);
    if (type.kind == TOKEN_WORD && mark(reader, token) == ')' &&
        (is_among(reader, reader->before, "== !=") ||
         is_among(reader, lexer_next_code(&ahead), "== !=")))
        add_fill(reader, token_text(reader->text, type));
}

static void read_word(Reader *reader)
{
    Slice word = token_text(reader->text, reader->token);
    vector_push(&reader->names, word);
    reader->head.run =
        reader->before.kind == TOKEN_WORD && !is_among(reader, reader->before, "else do")
            ? reader->head.run + 1
            : 1;
    reader->head.opens_body |= slice_is(word, "enum") || slice_is(word, "namespace");
    if (slice_is(word, "sizeof") || slice_is(word, "offsetof"))
        read_measure(reader);
}

static void read_mark(Reader *reader, char sign)
{
    Braces *braces = &vector_last(&reader->open);
    Head *head = &reader->head;
    /* A new variable's name tells nothing, and may be that of another type. */
    if ((sign == '=' || sign == '[') && reader->before.kind == TOKEN_WORD && head->run > 1) {
        head->declares = true;
        reader->names.count--;
    }
    head->is_pointer = sign == '*' || (head->is_pointer && sign != '(' && sign != ',');
    head->is_array |= sign == '[' || sign == '<';
    head->opens_body &= sign != '(';
    braces->parentheses += sign == '(';
    braces->parentheses -= sign == ')' && braces->parentheses;
    if (sign == '[' &&
        is_among(reader,
                 is_among(reader, reader->before, "& &&") ? reader->earlier : reader->before,
                 "auto"))
        add_fill(reader, slice_of(""));
    if (sign == '{') {
        open_braces(reader);
    } else if (sign == '}' && reader->open.count > 1) {
        reader->open.count--;
        start_head(reader);
    } else if (sign == ';' || (sign == ',' && braces->is_list && !braces->parentheses)) {
        start_head(reader);
    }
}

static void read_token(Reader *reader, Token token)
{
    reader->earlier = reader->before;
    reader->before = reader->token;
    reader->token = token;
    Braces *braces = &vector_last(&reader->open);
    char before = mark(reader, reader->before);
    char sign = mark(reader, token);
    if (braces->is_list && !braces->parentheses && (before == '{' || before == ','))
        read_item(reader, braces);
    if (before == '=' && sign != '{')
        read_assigned(reader);
    if (token.kind == TOKEN_WORD)
        read_word(reader);
    else if (sign)
        read_mark(reader, sign);
}

static Reader reader_start(Slice text, Fills *fills)
{
    Reader reader = {.text = text, .lexer = lexer_start(text, 0), .fills = fills};
    vector_push(&reader.open, (Braces){0});
    return reader;
}

static void reader_release(Reader *reader)
{
    vector_release(&reader->names);
    vector_release(&reader->open);
}

/* A directive has a reader of its own, so that a macro's braces need not match. */
void fills_scan(Slice text, Fills *fills)
{
    Reader code = reader_start(text, fills);
    Reader directive = reader_start(text, fills);
    for (Token token; (token = lexer_next_code(&code.lexer)).kind != TOKEN_END;) {
        if (!token.in_directive) {
            read_token(&code, token);
            continue;
        }
        if (token.starts_line) {
            /* The build may skip the values that follow, and not those before. */
            vector_last(&code.open).has_filled = false;
            directive.open.count = 1;
            start_head(&directive);
        }
        directive.lexer = code.lexer;
        read_token(&directive, token);
    }
    reader_release(&code);
    reader_release(&directive);
}
