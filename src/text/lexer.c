/* A backslash that joins two lines counts as space between tokens, and continues strings and
 * comments. Inside a word or an operator it splits the token, which real code does not rely on. */
#include "text/lexer.h"

#include "base/memory.h"
#include "text/utf8.h"

enum { LONGEST_RAW_DELIMITER = 16 };

static char peek(const Lexer *lexer, uint32_t at)
{
    return (char)(at < lexer->text.length ? lexer->text.data[at] : '\0');
}

static bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* The bytes of a space outside ASCII, or 0. Text that was pasted or typed in Chinese has them, and
 * the compiler reads them as blanks. */
static uint32_t wide_space_length(const Lexer *lexer, uint32_t at)
{
    static const char *const spaces[] = {"\xC2\x85", "\u00A0", "\u1680", "\u180E", "\u2000",
                                         "\u2001",   "\u2002", "\u2003", "\u2004", "\u2005",
                                         "\u2006",   "\u2007", "\u2008", "\u2009", "\u200A",
                                         "\u2028",   "\u2029", "\u202F", "\u205F", "\u3000"};
    Slice rest = slice_range(lexer->text, at, lexer->text.length);
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        if (slice_starts_with(rest, spaces[i]))
            return (uint32_t)strlen(spaces[i]);
    return 0;
}

static inline bool is_wide_space(const Lexer *lexer, uint32_t at)
{
    unsigned char first = (unsigned char)peek(lexer, at);
    return (first == 0xC2 || (first >= 0xE1 && first <= 0xE3)) && wide_space_length(lexer, at);
}

static inline bool word_goes_on(const Lexer *lexer, uint32_t at)
{
    return is_word_byte(peek(lexer, at)) && !is_wide_space(lexer, at);
}

/* The offset after a backslash and its line end, or `at` if no such pair is there. */
static uint32_t skip_splice(const Lexer *lexer, uint32_t at)
{
    if (peek(lexer, at) != '\\')
        return at;
    uint32_t end = at + 1;
    while (peek(lexer, end) == ' ' || peek(lexer, end) == '\t')
        end++;
    if (peek(lexer, end) == '\r' && peek(lexer, end + 1) == '\n')
        return end + 2;
    return is_line_end(peek(lexer, end)) ? end + 1 : at;
}

static void skip_space(Lexer *lexer)
{
    uint32_t at = lexer->at;
    while (at < lexer->text.length) {
        char byte = lexer->text.data[at];
        if (is_line_end(byte)) {
            lexer->at_line_start = true;
            lexer->in_directive = lexer->wants_header = false;
        } else if (byte == '\\' && skip_splice(lexer, at) != at) {
            at = skip_splice(lexer, at) - 1;
        } else if (is_wide_space(lexer, at)) {
            at += wide_space_length(lexer, at) - 1;
        } else if ((unsigned char)byte > ' ') {
            break;
        }
        at++;
    }
    lexer->at = at;
}

static uint32_t end_of_line_comment(const Lexer *lexer, uint32_t at)
{
    while (at < lexer->text.length && !is_line_end(lexer->text.data[at]))
        at = MAX(skip_splice(lexer, at), at + 1);
    return at;
}

static uint32_t end_of_text(const Lexer *lexer, uint32_t at, Slice closer)
{
    Slice rest = slice_range(lexer->text, at, lexer->text.length);
    const char *found = memmem(rest.data, rest.length, closer.data, closer.length);
    return (uint32_t)(found ? (size_t)(found - lexer->text.data) + closer.length
                            : lexer->text.length);
}

/* A quote that is not closed ends with its line. */
static uint32_t end_of_quote(const Lexer *lexer, uint32_t at, char closer)
{
    for (at++; at < lexer->text.length && !is_line_end(lexer->text.data[at]);) {
        char byte = lexer->text.data[at];
        if (byte == closer)
            return at + 1;
        at = byte == '\\' ? MAX(skip_splice(lexer, at), at + 2) : at + 1;
    }
    return MIN(at, (uint32_t)lexer->text.length);
}

static uint32_t end_of_raw_string(const Lexer *lexer, uint32_t quote)
{
    char closer[LONGEST_RAW_DELIMITER + 2] = {')'};
    for (uint32_t length = 0; length <= LONGEST_RAW_DELIMITER; length++) {
        char byte = peek(lexer, quote + 1 + length);
        if ((unsigned char)byte <= ' ' || byte == ')' || byte == '\\')
            break;
        closer[length + 1] = (char)(byte == '(' ? '"' : byte);
        if (byte == '(')
            return end_of_text(lexer, quote + length + 2, (Slice){closer, length + 2});
    }
    return end_of_quote(lexer, quote, '"');
}

static uint32_t end_of_number(const Lexer *lexer, uint32_t at)
{
    for (at++;; at++) {
        char byte = peek(lexer, at);
        int before = peek(lexer, at - 1) | 0x20;
        bool is_sign = (byte == '+' || byte == '-') && (before == 'e' || before == 'p');
        bool is_separator = byte == '\'' && is_word_byte(peek(lexer, at + 1));
        if (!word_goes_on(lexer, at) && byte != '.' && !is_sign && !is_separator)
            return at;
    }
}

static uint32_t punctuation_length(const Lexer *lexer, uint32_t at)
{
    char first = peek(lexer, at);
    char second = peek(lexer, at + 1);
    char third = peek(lexer, at + 2);
    switch (first) {
    case '<':
    case '>':
        if (second == first)
            return third == '=' ? 3 : 2;
        if (second == '=')
            return first == '<' && third == '>' ? 3 : 2;
        return 1;
    case '-':
        return second == '>' || second == '-' || second == '=' ? 2 : 1;
    case '+':
    case '&':
    case '|':
        return second == first || second == '=' ? 2 : 1;
    case '*':
    case '/':
    case '%':
    case '^':
    case '=':
    case '!':
        return second == '=' ? 2 : 1;
    case ':':
    case '#':
        return second == first ? 2 : 1;
    case '.':
        return second == '.' && third == '.' ? 3 : 1;
    default:
        return 1;
    }
}

/* A word, or a literal if the word is its prefix. */
static uint32_t end_of_word(const Lexer *lexer, uint32_t start, TokenKind *kind)
{
    static const char *const prefixes[] = {"L", "u", "U", "u8"};
    static const char *const raw_prefixes[] = {"R", "LR", "uR", "UR", "u8R"};
    uint32_t at = start + 1;
    while (word_goes_on(lexer, at))
        at++;
    *kind = TOKEN_WORD;
    char quote = peek(lexer, at);
    if (quote != '"' && quote != '\'')
        return at;
    Slice word = slice_range(lexer->text, start, at);
    if (quote == '"' && slice_is_one_of(word, raw_prefixes, COUNT_OF(raw_prefixes))) {
        *kind = TOKEN_STRING;
        return end_of_raw_string(lexer, at);
    }
    if (!slice_is_one_of(word, prefixes, COUNT_OF(prefixes)))
        return at;
    *kind = quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
    return end_of_quote(lexer, at, quote);
}

static uint32_t end_of_token(const Lexer *lexer, uint32_t at, TokenKind *kind)
{
    char first = lexer->text.data[at];
    char second = peek(lexer, at + 1);
    if (is_digit(first) || (first == '.' && is_digit(second))) {
        *kind = TOKEN_NUMBER;
        return end_of_number(lexer, at);
    }
    if (is_word_byte(first))
        return end_of_word(lexer, at, kind);
    if (first == '/' && (second == '/' || second == '*')) {
        *kind = TOKEN_COMMENT;
        return second == '/' ? end_of_line_comment(lexer, at)
                             : end_of_text(lexer, at + 2, slice_of("*/"));
    }
    if (first == '"' || first == '\'' || (first == '<' && lexer->wants_header)) {
        *kind = first == '\'' ? TOKEN_CHARACTER : TOKEN_STRING;
        return end_of_quote(lexer, at, (char)(first == '<' ? '>' : first));
    }
    *kind = TOKEN_PUNCTUATION;
    return at + punctuation_length(lexer, at);
}

static void track_directive(Lexer *lexer, Token token)
{
    static const char *const including[] = {"include", "include_next", "import", "embed"};
    if (token.starts_line && token.length == 1 && lexer->text.data[token.offset] == '#') {
        lexer->in_directive = true;
        lexer->directive_tokens = 0;
    }
    if (lexer->in_directive)
        lexer->wants_header =
            ++lexer->directive_tokens == 2 &&
            slice_is_one_of(token_text(lexer->text, token), including, COUNT_OF(including));
    lexer->at_line_start = false;
}

Lexer lexer_start(Slice text, uint32_t offset)
{
    if (offset == 0)
        offset = (uint32_t)utf8_mark_length(text);
    return (Lexer){.text = text.data ? text : slice_of(""), .at = offset, .at_line_start = true};
}

Token lexer_next(Lexer *lexer)
{
    skip_space(lexer);
    if (lexer->at >= lexer->text.length)
        return (Token){.offset = (uint32_t)lexer->text.length, .starts_line = true};
    Token token = {.offset = lexer->at, .starts_line = lexer->at_line_start};
    lexer->at = end_of_token(lexer, token.offset, &token.kind);
    token.length = lexer->at - token.offset;
    if (token.kind != TOKEN_COMMENT)
        track_directive(lexer, token);
    token.in_directive = lexer->in_directive;
    return token;
}

bool lexer_join_word(Lexer *lexer, Token *word, Buffer *joined)
{
    buffer_set_length(joined, 0);
    buffer_add(joined, lexer->text.data + word->offset, word->length);
    for (uint32_t at = lexer->at; skip_splice(lexer, at) != at;) {
        at = skip_splice(lexer, at);
        for (; word_goes_on(lexer, at); lexer->at = ++at)
            buffer_add_byte(joined, lexer->text.data[at]);
    }
    bool is_longer = joined->length > word->length;
    word->length = lexer->at - word->offset;
    return is_longer;
}

void lexer_add_unspliced(Buffer *out, Slice token)
{
    Lexer lexer = {.text = token};
    const char *quote = memchr(token.data, '"', token.length);
    bool is_raw = quote && quote > token.data && quote[-1] == 'R';
    for (uint32_t at = 0; at < token.length;) {
        if (!is_raw && skip_splice(&lexer, at) != at)
            at = skip_splice(&lexer, at);
        else
            buffer_add_byte(out, token.data[at++]);
    }
}

Token lexer_next_code(Lexer *lexer)
{
    Token token = lexer_next(lexer);
    while (token.kind == TOKEN_COMMENT)
        token = lexer_next(lexer);
    return token;
}
