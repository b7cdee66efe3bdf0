/* The words of C and C++, and of the directives that other languages borrow from C. */
#include "text/words/scanner.h"

#include "base/buffer.h"

/* More than the 256 that C++ asks a compiler to allow. Further ones count as plain words. */
enum { MOST_PARAMETERS = 300 };

typedef struct {
    const WordScanner *scanner;
    Lexer lexer;
    Token earlier, before, token, next; /* four in a row; TOKEN_END where there is none */
    VECTOR(Slice) parameters;           /* of the macro that is being defined */
    Slice callee; /* the last word that was called, until a brace or a semicolon */
} Reader;

static inline void advance(Reader *reader)
{
    reader->earlier = reader->before;
    reader->before = reader->token;
    reader->token = reader->next;
    reader->next = lexer_next_code(&reader->lexer);
}

static inline Slice spelling(const Reader *reader, Token token)
{
    return token_text(reader->scanner->text, token);
}

static inline bool spells(const Reader *reader, Token token, const char *text)
{
    return slice_is(spelling(reader, token), text);
}

static inline char mark(const Reader *reader, Token token)
{
    return token_sign(reader->scanner->text, token);
}

static uint32_t end_of(Token token)
{
    return token.offset + token.length;
}

/* Whether the next token is on the same side of a directive's start or end as this one. */
static inline bool goes_on(const Reader *reader)
{
    return reader->next.kind != TOKEN_END &&
           !(reader->next.starts_line && (reader->token.in_directive || reader->next.in_directive));
}

static inline bool is_parameter(const Reader *reader, Slice word)
{
    if (!reader->token.in_directive)
        return false;
    vector_each (parameter, &reader->parameters)
        if (slice_equal(*parameter, word))
            return true;
    return slice_is(word, "__VA_ARGS__") || slice_is(word, "__VA_OPT__");
}

/* The text between a plain string's quotes. It is empty for any other token. */
static Slice string_content(const Reader *reader, Token token)
{
    Slice text = spelling(reader, token);
    bool is_plain = token.kind == TOKEN_STRING && text.length > 2 &&
                    byte_is_one_of(text.data[0], "\"<") &&
                    byte_is_one_of(text.data[text.length - 1], "\">");
    return slice_range(text, 1, is_plain ? text.length - 1 : 0);
}

static Word *add_string(const Reader *reader, WordKind kind)
{
    return add_word(reader->scanner, reader->token.offset + 1, end_of(reader->token) - 1, kind);
}

/* ---- Words ---- */

static WordKind kind_of_word(const Reader *reader)
{
    Token before = reader->before;
    if (before.kind == TOKEN_PUNCTUATION)
        return spells(reader, before, ".") || spells(reader, before, "->") ? WORD_MEMBER
                                                                           : WORD_PLAIN;
    return spells(reader, before, "struct") || spells(reader, before, "enum") ||
                   spells(reader, before, "union") || spells(reader, before, "class")
               ? WORD_TYPE_NAME
               : WORD_PLAIN;
}

/* C may use as names what only C++ reserves, as in `file->private` and `struct class`. */
static bool keyword_is_name(const Reader *reader, Slice word)
{
    if (!list_has("class delete export namespace new private protected public template try virtual",
                  word))
        return false;
    return spells(reader, reader->before, "struct") ||
           byte_is_one_of(mark(reader, reader->next), "(),;=.") ||
           (kind_of_word(reader) == WORD_MEMBER && reader->next.kind != TOKEN_WORD);
}

static void add_token(Reader *reader)
{
    Token token = reader->token;
    /* Headers hold assembler too, where $NAME is a number and `.macro NAME` defines. */
    uint32_t start = token.offset + (byte_at(reader->scanner, token.offset) == '$');
    Slice name = text_between(reader->scanner, start, end_of(token));
    if (!name.length || byte_is_digit(*name.data) || is_parameter(reader, name))
        return;
    char before = mark(reader, reader->before);
    char next = (char)(goes_on(reader) ? mark(reader, reader->next) : '\0');
    Word *word = add_word(reader->scanner, start, end_of(token), kind_of_word(reader));
    word->is_called = next == '(';
    word->is_argument = (before == '(' || before == ',') && (next == ')' || next == ',');
    if (word->is_called)
        reader->callee = name;
    if (reader->earlier.starts_line && mark(reader, reader->earlier) == '.' &&
        spells(reader, reader->before, "macro") && !token.starts_line)
        word_define(word, 0);
}

/* Passes `a ## b ## c` from its first token. Its pieces are no names, so they are not added. */
static void skip_paste(Reader *reader)
{
    while (goes_on(reader) && spells(reader, reader->next, "##")) {
        advance(reader);
        if (!goes_on(reader) ||
            (reader->next.kind != TOKEN_WORD && reader->next.kind != TOKEN_NUMBER))
            break;
        advance(reader);
    }
}

/* ---- Strings ---- */

static bool has_part(Slice word, const char *part)
{
    return word.length && memmem(word.data, word.length, part, strlen(part));
}

/* A function such as of_property_read_u32() takes strings of the same form for other ends. Tables
 * and macros such as IRQCHIP_DECLARE say what a driver drives. */
static bool callee_may_match_devices(Slice callee)
{
    return !callee.length || byte_is_capital(callee.data[callee.length - 1]) ||
           has_part(callee, "compat");
}

bool string_names_a_symbol(Slice callee, Slice string)
{
    if (slice_is(callee, "comment"))
        return slice_starts_with(string, "\"/");
    size_t end = 1;
    while (end < string.length && is_word_byte(string.data[end]))
        end++;
    return end + 1 == string.length &&
           (has_part(callee, "alias") ||
            (has_part(callee, "ALIAS") && !slice_starts_with(callee, "MODULE_")) ||
            list_has("dlsym dlvsym GetProcAddress", callee));
}

static void read_string(Reader *reader)
{
    static const char *const naming = "alias ifunc weakref symver";
    Token token = reader->token;
    Slice content = string_content(reader, token);
    if (!content.length)
        return;
    char before = mark(reader, reader->before);
    Slice earlier = spelling(reader, reader->earlier);
    bool is_assigned = before == '=' && slice_is(earlier, "compatible");
    if ((before == '(' && list_has(naming, attribute_name(earlier))) ||
        string_names_a_symbol(reader->callee, spelling(reader, token))) {
        add_names_between(reader->scanner, token.offset + 1, end_of(token) - 1);
    } else if (is_assigned || looks_compatible(content)) {
        Word *word = add_string(reader, WORD_COMPATIBLE);
        if (is_assigned || callee_may_match_devices(reader->callee))
            word_define(word, end_of(token));
    }
}

/* ---- Inline assembler ---- */

static void read_token(Reader *reader, bool is_in_asm);

static bool is_asm(Slice word)
{
    return slice_is(word, "asm") || slice_starts_with(word, "__asm") ||
           slice_is(word, "asm_inline") || slice_is(word, "asm_volatile_goto");
}

/* Appends the token as the assembler would see it, keeping each byte at its distance from `start`.
 */
static void add_to_code(const Reader *reader, uint32_t start, Buffer *code)
{
    Slice content = string_content(reader, reader->token);
    while (start + code->length <= reader->token.offset)
        buffer_add_byte(code, mark(reader, reader->token) == ',' ? '\n' : ' ');
    for (size_t i = 0; i < content.length; i++)
        if (content.data[i] == '\\' && i + 1 < content.length)
            buffer_add_string(code, content.data[++i] == 'n' ? " \n" : "  ");
        else
            buffer_add_byte(code, content.data[i]);
}

static int compare_offsets(const void *left, const void *right)
{
    return COMPARE(((const Word *)left)->offset, ((const Word *)right)->offset);
}

static void add_words_of_code(const Reader *reader, uint32_t start, Slice code)
{
    WordList found = {0};
    scan_assembler(&(WordScanner){code, reader->scanner->arena, &found});
    vector_each (word, &found) {
        if (word->kind >= WORD_PATH)
            continue;
        uint32_t offset = start + word->offset;
        Word *added = add_word(reader->scanner, offset, offset + word->length, word->kind);
        added->is_called = word->is_called;
        if (word->defines && !word->is_private)
            word_define(added, 0);
    }
    vector_release(&found);
}

/* Reads from `asm` to the end of its code, which is where the operands start. */
static void read_asm(Reader *reader)
{
    /* After a declarator, as in `int f(void) asm("g")`, the string is a symbol's name. */
    bool may_rename = byte_is_one_of(mark(reader, reader->before), ")]") ||
                      (reader->before.kind == TOKEN_WORD && !reader->token.starts_line);
    while (goes_on(reader) && reader->next.kind == TOKEN_WORD &&
           word_is_keyword(spelling(reader, reader->next)))
        advance(reader);
    if (!goes_on(reader) || mark(reader, reader->next) != '(')
        return;
    advance(reader);
    WordList *words = reader->scanner->words;
    size_t first = words->count;
    uint32_t start = reader->token.offset;
    Buffer code = {0};
    for (int depth = 1; depth > 0 && goes_on(reader);) {
        advance(reader);
        char byte = mark(reader, reader->token);
        if (byte == ';' || byte == ':' || spells(reader, reader->token, "::"))
            break;
        depth += (byte == '(') - (byte == ')');
        Token token = reader->token;
        if (may_rename && token.kind == TOKEN_STRING && mark(reader, reader->next) == ')' &&
            string_content(reader, token).length &&
            skip_name(reader->scanner, token.offset + 1) == end_of(token) - 1)
            add_string(reader, WORD_PLAIN);
        else if (token.kind == TOKEN_STRING || byte == ',')
            add_to_code(reader, start, &code);
        else
            read_token(reader, true);
    }
    add_words_of_code(reader, start, buffer_slice(&code));
    if (words->count > first)
        array_sort(words->items + first, words->count - first, sizeof(Word), compare_offsets);
    buffer_release(&code);
}

static void read_token(Reader *reader, bool is_in_asm)
{
    Token token = reader->token;
    if (token.kind == TOKEN_PUNCTUATION) {
        char byte = mark(reader, token);
        if (byte == ';' || byte == '{')
            reader->callee = (Slice){0};
    } else if (token.kind == TOKEN_STRING) {
        read_string(reader);
    } else if (token.in_directive && token.kind != TOKEN_CHARACTER && goes_on(reader) &&
               spells(reader, reader->next, "##")) {
        skip_paste(reader);
    } else if (token.kind == TOKEN_WORD) {
        Slice word = spelling(reader, token);
        if (!word_is_keyword(word) || keyword_is_name(reader, word))
            add_token(reader);
        if (!is_in_asm && is_asm(word))
            read_asm(reader);
    }
}

/* ---- Directives ---- */

static void read_macro_head(Reader *reader)
{
    advance(reader);
    add_word(reader->scanner, reader->token.offset, end_of(reader->token), WORD_PLAIN);
    if (mark(reader, reader->next) != '(' || reader->next.offset != end_of(reader->token))
        return;
    while (goes_on(reader) && mark(reader, reader->token) != ')') {
        advance(reader);
        if (reader->token.kind == TOKEN_WORD && reader->parameters.count < MOST_PARAMETERS)
            vector_push(&reader->parameters, spelling(reader, reader->token));
    }
}

/* Reads from a directive's # to its last token. */
static void read_directive(Reader *reader)
{
    if (!goes_on(reader))
        return;
    advance(reader);
    Slice name = spelling(reader, reader->token);
    bool is_definition = slice_is(name, "define");
    bool is_prose = !is_definition && list_has("error warning line region endregion", name);
    bool is_include = !is_definition && list_has("include include_next import embed", name);
    WordList *words = reader->scanner->words;
    size_t macro = words->count;
    is_definition &= goes_on(reader) && reader->next.kind == TOKEN_WORD;
    if (is_definition)
        read_macro_head(reader);
    while (goes_on(reader)) {
        advance(reader);
        if (is_include && string_content(reader, reader->token).length)
            add_string(reader, WORD_PATH);
        else if (!is_prose && !spells(reader, reader->token, "defined"))
            read_token(reader, false);
    }
    if (is_definition)
        word_define(&words->items[macro], end_of(reader->token));
    reader->parameters.count = 0;
    reader->callee = (Slice){0};
}

static Reader reader_start(const WordScanner *scanner, uint32_t at)
{
    Reader reader = {.scanner = scanner, .lexer = lexer_start(scanner->text, at)};
    advance(&reader);
    return reader;
}

uint32_t scan_directive(const WordScanner *scanner, uint32_t at)
{
    uint32_t name = skip_blanks(scanner, at + 1);
    uint32_t end = skip_name_with(scanner, name, "-");
    if (!list_has("define undef include include_next if ifdef ifndef elif elifdef elifndef else "
                  "endif error warning pragma",
                  text_between(scanner, name, end)))
        return at;
    Reader reader = reader_start(scanner, at);
    advance(&reader);
    read_directive(&reader);
    vector_release(&reader.parameters);
    return end_of(reader.token);
}

void scan_c(const WordScanner *scanner)
{
    Reader reader = reader_start(scanner, 0);
    while (reader.next.kind != TOKEN_END) {
        advance(&reader);
        if (!reader.token.in_directive) {
            read_token(&reader, false);
            continue;
        }
        read_directive(&reader);
        reader.token = (Token){0}; /* its last word is no neighbour of the next line's first */
    }
    vector_release(&reader.parameters);
}
