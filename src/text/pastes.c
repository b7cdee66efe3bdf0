/* Finds the pastes and calls of pastes.h in one pass over the tokens, with a stack of the
 * parentheses that are open. */
#include "text/pastes.h"

#include "base/hash.h"
#include "text/lexer.h"

enum { FIRST_HOLE = 'A', MOST_HOLES = 'z' - FIRST_HOLE + 1 };

/* Its arguments so far are the end of Reader.arguments. */
typedef struct {
    Slice callee; /* empty after a parenthesis that calls nothing */
    uint32_t offset;
    size_t start, last; /* of its first argument, and of the one at hand */
} OpenCall;

typedef struct {
    Slice name; /* empty outside a macro */
    uint32_t offset;
    Slice parameters[MOST_HOLES];
    size_t count;
    bool is_variadic;
} Macro;

typedef struct {
    Slice text;
    bool is_assembler;
    const Map *callees; /* NULL to find the steps of macros */
    Arena *arena;
    MacroSteps *steps;

    Lexer lexer;
    Token token, next;
    Macro defined, assembled; /* by the #define and the .macro at hand */
    Buffer piece;             /* the last name, as a pattern */
    VECTOR(OpenCall) calls;
    size_t outer_calls; /* those that were open when the directive at hand began */
    Buffer arguments;
    /* An assembler's statement is a call without parentheses. */
    Token operation;
    Buffer operands;
} Reader;

static void advance(Reader *reader)
{
    reader->token = reader->next;
    reader->next = lexer_next_code(&reader->lexer);
}

static bool line_goes_on(const Reader *reader)
{
    return reader->next.kind != TOKEN_END && !reader->next.starts_line;
}

static bool next_is(const Reader *reader, const char *text)
{
    return line_goes_on(reader) && slice_is(token_text(reader->text, reader->next), text);
}

static bool next_touches(const Reader *reader)
{
    return reader->next.offset == reader->token.offset + reader->token.length;
}

static bool is_name_or_number(Token token)
{
    return token.kind == TOKEN_WORD || token.kind == TOKEN_NUMBER;
}

static const Macro *macro_at_hand(const Reader *reader)
{
    return reader->defined.name.length ? &reader->defined : &reader->assembled;
}

static void add_step(Reader *reader, Slice callee, Slice text, uint32_t offset)
{
    const Macro *macro = macro_at_hand(reader);
    bool is_wanted;
    if (reader->callees)
        is_wanted = map_has(reader->callees, hash_slice(callee));
    else /* A macro does not expand within itself. */
        is_wanted = macro->name.length && !slice_equal(callee, macro->name) &&
                    (slice_is(callee, CALLEE_OF_LIST) || memchr(text.data, '#', text.length));
    if (is_wanted)
        vector_push(reader->steps,
                    (MacroStep){macro->name.length ? arena_slice(reader->arena, macro->name) : "",
                                arena_slice(reader->arena, callee),
                                arena_slice(reader->arena, text), macro->offset, offset});
}

/* ---- Names ---- */

/* Gives whether the token is the parameter that takes all further arguments. */
static bool add_part(Reader *reader, const Macro *macro)
{
    Slice part = token_text(reader->text, reader->token);
    for (size_t i = 0; macro && i < macro->count; i++)
        if (slice_equal(macro->parameters[i], part)) {
            buffer_add_byte(&reader->piece, '#');
            buffer_add_byte(&reader->piece, (char)(FIRST_HOLE + i));
            return macro->is_variadic && i + 1 == macro->count;
        }
    buffer_add_slice(&reader->piece, part);
    return false;
}

static bool is_escape(const Reader *reader, Token token)
{
    return reader->assembled.name.length && slice_is(token_text(reader->text, token), "\\");
}

/* Reads a name, a number, `a ## b` or `a_\b\()_c` from its first token. */
static void read_piece(Reader *reader)
{
    uint32_t offset = reader->token.offset;
    size_t parts = 0;
    bool spreads = false;
    buffer_set_length(&reader->piece, 0);
    for (;; advance(reader)) {
        bool is_escaped = is_escape(reader, reader->token);
        if (is_escaped && line_goes_on(reader))
            advance(reader);
        if (is_name_or_number(reader->token)) {
            spreads = add_part(reader, is_escaped ? &reader->assembled : &reader->defined);
            parts++;
        } else if (next_is(reader, ")")) {
            advance(reader);
        }
        bool is_pasted = reader->token.in_directive && next_is(reader, "##");
        if (is_pasted)
            advance(reader);
        if (!line_goes_on(reader) || !(is_pasted || next_touches(reader)) ||
            !(is_name_or_number(reader->next) || is_escape(reader, reader->next)))
            break;
    }
    if (parts > 1)
        add_step(reader, slice_of(CALLEE_OF_PASTE), buffer_slice(&reader->piece), offset);
    else if (spreads)
        buffer_add_byte(&reader->piece, '+');
}

/* ---- Calls ---- */

/* An argument of more than one piece is no name. */
static void add_to_argument(Reader *reader, Slice piece)
{
    if (reader->calls.count == reader->outer_calls)
        return;
    size_t last = vector_last(&reader->calls).last;
    bool is_first = reader->arguments.length == last;
    buffer_set_length(&reader->arguments, last);
    buffer_add_slice(&reader->arguments, is_first ? piece : slice_of("?"));
}

static void open_call(Reader *reader, Slice callee, uint32_t offset)
{
    add_to_argument(reader, slice_of("?"));
    size_t start = reader->arguments.length;
    vector_push(&reader->calls, (OpenCall){callee, offset, start, start});
}

static void close_call(Reader *reader)
{
    OpenCall call = reader->calls.items[--reader->calls.count];
    if (call.callee.length)
        add_step(
            reader, call.callee,
            slice_range(buffer_slice(&reader->arguments), call.start, reader->arguments.length),
            call.offset);
    buffer_set_length(&reader->arguments, call.start);
}

/* A parenthesis that a macro leaves open must not be closed by the next one. */
static void close_open_calls(Reader *reader)
{
    while (reader->calls.count > reader->outer_calls)
        close_call(reader);
}

static void end_statement(Reader *reader)
{
    Token operation = reader->operation;
    if (operation.length && reader->operands.length)
        add_step(reader, token_text(reader->text, operation), buffer_slice(&reader->operands),
                 operation.offset);
    reader->operation = (Token){0};
    buffer_set_length(&reader->operands, 0);
}

/* Blanks part operands as commas do. In `kind=trace` only the value is one. */
static void add_to_statement(Reader *reader, Token first)
{
    if (!reader->operation.length) {
        reader->operation = next_is(reader, ":") ? (Token){0} : first;
    } else if (!next_is(reader, "=")) {
        buffer_add_slice(&reader->operands, buffer_slice(&reader->piece));
        buffer_add_byte(&reader->operands, ',');
    }
}

static void read_name(Reader *reader)
{
    Token first = reader->token;
    read_piece(reader);
    Slice piece = buffer_slice(&reader->piece);
    add_to_argument(reader, piece);
    if (reader->is_assembler || reader->assembled.name.length)
        add_to_statement(reader, first);
    if (!slice_is(token_text(reader->text, reader->next), "("))
        return;
    Slice callee = slice_of("");
    if (first.offset == reader->token.offset && !word_is_keyword(piece))
        callee = slice_starts_with(piece, "#") ? slice_of(CALLEE_OF_LIST)
                                               : token_text(reader->text, first);
    if (reader->next.in_directive == reader->token.in_directive) {
        advance(reader);
        open_call(reader, callee, first.offset);
    }
}

static void read_token(Reader *reader)
{
    Slice text = token_text(reader->text, reader->token);
    bool is_in_call = reader->calls.count > reader->outer_calls;
    if (is_name_or_number(reader->token) || is_escape(reader, reader->token)) {
        read_name(reader);
    } else if (slice_is(text, "(")) {
        open_call(reader, slice_of(""), reader->token.offset);
    } else if (is_in_call && slice_is(text, ")")) {
        close_call(reader);
    } else if (is_in_call && slice_is(text, ",")) {
        buffer_add_byte(&reader->arguments, ',');
        vector_last(&reader->calls).last = reader->arguments.length;
    } else if (slice_is(text, ";")) {
        end_statement(reader);
    } else if (!slice_is(text, "##")) { /* as in `, ##__VA_ARGS__` */
        add_to_argument(reader, slice_of("?"));
    }
    if (!line_goes_on(reader))
        end_statement(reader);
}

/* ---- Macros ---- */

static Macro read_macro_name(Reader *reader)
{
    advance(reader);
    if (!line_goes_on(reader) || reader->next.kind != TOKEN_WORD)
        return (Macro){0};
    advance(reader);
    return (Macro){.name = token_text(reader->text, reader->token), .offset = reader->token.offset};
}

/* In a .macro, a parameter may have a qualifier or a default: `kind:req`, `size=8`. */
static void read_parameters(Reader *reader, Macro *macro)
{
    for (Slice before = slice_of(""); line_goes_on(reader) && !slice_is(before, ")");) {
        bool follows_word = reader->token.kind == TOKEN_WORD;
        advance(reader);
        Slice text = token_text(reader->text, reader->token);
        bool is_dots = slice_is(text, "...");
        bool is_name = is_dots ? !follows_word
                               : reader->token.kind == TOKEN_WORD && !slice_is(before, ":") &&
                                     !slice_is(before, "=");
        macro->is_variadic |= is_dots || (slice_is(before, ":") && slice_is(text, "vararg"));
        if (is_name && macro->count < MOST_HOLES)
            macro->parameters[macro->count++] = is_dots ? slice_of("__VA_ARGS__") : text;
        before = text;
    }
}

/* A body of one name, as in `#define START RUN`, hands on whatever arguments follow it. */
static void read_define(Reader *reader)
{
    reader->defined = read_macro_name(reader);
    if (next_is(reader, "(") && next_touches(reader)) {
        read_parameters(reader, &reader->defined);
    } else if (line_goes_on(reader) && reader->next.kind == TOKEN_WORD) {
        advance(reader);
        Slice body = token_text(reader->text, reader->token);
        if (line_goes_on(reader))
            read_token(reader);
        else if (!word_is_keyword(body))
            add_step(reader, body, slice_of("#A+"), reader->token.offset);
    }
}

static void read_directive(Reader *reader)
{
    bool is_define = next_is(reader, "define");
    reader->outer_calls = reader->calls.count;
    if (is_define)
        read_define(reader);
    while (line_goes_on(reader)) {
        advance(reader);
        if (is_define || reader->callees)
            read_token(reader);
    }
    close_open_calls(reader);
    reader->outer_calls = 0;
    reader->defined.name.length = reader->defined.count = 0;
}

static void scan(Syntax syntax, Reader *reader)
{
    if (syntax != SYNTAX_C && syntax != SYNTAX_ASSEMBLER && syntax != SYNTAX_LINKER_SCRIPT &&
        syntax != SYNTAX_DEVICE_TREE)
        return;
    reader->is_assembler = syntax == SYNTAX_ASSEMBLER;
    reader->lexer = lexer_start(reader->text, 0);
    for (advance(reader); reader->next.kind != TOKEN_END;) {
        advance(reader);
        /* Headers hold assembler too. */
        bool is_dot = reader->token.starts_line && reader->text.data[reader->token.offset] == '.';
        if (reader->token.in_directive) {
            read_directive(reader);
        } else if (is_dot && next_is(reader, "macro")) {
            close_open_calls(reader);
            reader->assembled = read_macro_name(reader);
            read_parameters(reader, &reader->assembled);
        } else if (is_dot && next_is(reader, "endm")) {
            close_open_calls(reader);
            reader->assembled = (Macro){0};
        } else if (reader->callees || reader->assembled.name.length) {
            read_token(reader);
        }
    }
    buffer_release(&reader->piece);
    buffer_release(&reader->arguments);
    buffer_release(&reader->operands);
    vector_release(&reader->calls);
}

void pastes_scan_macros(Syntax syntax, Slice text, Arena *arena, MacroSteps *steps)
{
    scan(syntax, &(Reader){.text = text, .arena = arena, .steps = steps});
}

void pastes_scan_calls(Syntax syntax, Slice text, const Map *callees, Arena *arena,
                       MacroSteps *steps)
{
    scan(syntax, &(Reader){.text = text, .callees = callees, .arena = arena, .steps = steps});
}

/* ---- Patterns ---- */

static bool add_argument(const char *arguments, int index, Buffer *out)
{
    for (;; index--) {
        size_t length = strcspn(arguments, ",");
        if (length == 3 && arguments[0] == '#' && arguments[2] == '+') {
            buffer_add_byte(out, '#');
            buffer_add_byte(out, (char)(arguments[1] + index));
            return arguments[1] + index < FIRST_HOLE + MOST_HOLES;
        }
        if (index <= 0) {
            buffer_add(out, arguments, length);
            return *arguments != '?';
        }
        if (!arguments[length])
            return false;
        arguments += length + 1;
    }
}

bool pattern_fill(const char *pattern, const char *arguments, Buffer *out)
{
    buffer_set_length(out, 0);
    for (const char *at = pattern; *at; at += *at == '#' ? 2 : 1) {
        if (*at != '#')
            buffer_add_byte(out, *at);
        else if (!at[1] || !add_argument(arguments, at[1] - FIRST_HOLE, out))
            return false;
    }
    return true;
}
