#include "text/tablegen_lexer.h"

#include "base/memory.h"
#include "text/utf8.h"

Scanner scanner_start(Slice text)
{
    return (Scanner){text, (uint32_t)utf8_mark_length(text), true};
}

bool is_tablegen_keyword(Slice word)
{
    static const char keywords[][sizeof "multiclass"] = {
        "assert",  "bit",    "bits", "class", "code",   "dag",   "def",     "defm",       "defset",
        "deftype", "defvar", "dump", "else",  "false",  "field", "foreach", "if",         "in",
        "include", "int",    "let",  "list",  "string", "then",  "true",    "multiclass",
    };
    if (!word.length || word.length >= sizeof *keywords || *word.data < 'a')
        return false;
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (*keywords[i] == *word.data && slice_is(word, keywords[i]))
            return true;
    return false;
}

/* NUL beyond the end. */
static char peek(const Scanner *scanner, size_t ahead)
{
    if (scanner->at + ahead >= scanner->text.length)
        return '\0';
    return scanner->text.data[scanner->at + ahead];
}

static bool has_more(const Scanner *scanner)
{
    return scanner->at < scanner->text.length;
}

static bool sees(const Scanner *scanner, const char *pair)
{
    return peek(scanner, 0) == pair[0] && peek(scanner, 1) == pair[1];
}

static bool is_name_byte(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           (byte >= '0' && byte <= '9') || byte == '_';
}

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

static void skip_line(Scanner *scanner)
{
    while (has_more(scanner) && !ends_line(peek(scanner, 0)))
        scanner->at++;
}

/* Comments nest. One that never ends is left where it is. */
static bool skip_comment(Scanner *scanner)
{
    Scanner ahead = *scanner;
    for (size_t depth = 0; has_more(&ahead);) {
        if (sees(&ahead, "/*")) {
            depth++;
            ahead.at += 2;
        } else if (sees(&ahead, "*/")) {
            ahead.at += 2;
            if (--depth == 0) {
                *scanner = ahead;
                return true;
            }
        } else {
            ahead.at++;
        }
    }
    return false;
}

static void skip_blanks(Scanner *scanner)
{
    for (;;) {
        char byte = peek(scanner, 0);
        if (byte == ' ' || (byte >= '\t' && byte <= '\r')) {
            scanner->starts_line |= ends_line(byte);
            scanner->at++;
        } else if (sees(scanner, "//")) {
            skip_line(scanner);
        } else if (!sees(scanner, "/*") || !skip_comment(scanner)) {
            return;
        }
    }
}

static Slice take_word(Scanner *scanner)
{
    size_t start = scanner->at;
    while (is_name_byte(peek(scanner, 0)))
        scanner->at++;
    return slice_range(scanner->text, start, scanner->at);
}

static bool has_only(Slice word, size_t start, const char *digits)
{
    for (size_t i = start; i < word.length; i++)
        if (!strchr(digits, word.data[i]))
            return false;
    return start < word.length;
}

/* Older files may use the newest keywords as names. */
static bool is_reserved(Slice word)
{
    return is_tablegen_keyword(word) && !slice_is(word, "dump") && !slice_is(word, "deftype");
}

/* A name may begin with digits. */
static LexemeKind kind_of_word(Slice word)
{
    if (*word.data > '9')
        return is_reserved(word) ? LEXEME_KEYWORD : LEXEME_NAME;
    bool is_number =
        has_only(word, 0, "0123456789") ||
        (slice_starts_with(word, "0x") && has_only(word, 2, "0123456789abcdefABCDEF")) ||
        (slice_starts_with(word, "0b") && has_only(word, 2, "01"));
    return is_number ? LEXEME_NUMBER : LEXEME_NAME;
}

static bool take_directive(Scanner *scanner)
{
    static const char *const names[] = {"define", "ifdef", "ifndef", "else", "endif"};
    if (!scanner->starts_line || peek(scanner, 0) != '#')
        return false;
    Scanner ahead = *scanner;
    ahead.at++;
    if (!slice_is_one_of(take_word(&ahead), names, COUNT_OF(names)))
        return false;
    *scanner = ahead;
    return true;
}

static LexemeKind take_string(Scanner *scanner, const char **fault)
{
    for (scanner->at++; has_more(scanner) && !ends_line(peek(scanner, 0)); scanner->at++) {
        if (peek(scanner, 0) == '"') {
            scanner->at++;
            return LEXEME_STRING;
        }
        if (sees(scanner, "\\\"") || sees(scanner, "\\\\"))
            scanner->at++;
    }
    *fault = "a string is not closed";
    return LEXEME_FAULT;
}

static LexemeKind take_code(Scanner *scanner, const char **fault)
{
    for (scanner->at += 2; has_more(scanner); scanner->at++) {
        if (sees(scanner, "}]")) {
            scanner->at += 2;
            return LEXEME_CODE;
        }
    }
    *fault = "a code block is not closed";
    return LEXEME_FAULT;
}

static LexemeKind take_mark(Scanner *scanner, const char **fault)
{
    char byte = peek(scanner, 0);
    scanner->at += sees(scanner, "..") && peek(scanner, 2) == '.' ? 3 : 1;
    if (byte && strchr("-+[]{}()<>:;,.=?#", byte))
        return LEXEME_MARK;
    *fault = byte ? "a character that TableGen does not have" : "a NUL byte";
    return LEXEME_FAULT;
}

static LexemeKind take(Scanner *scanner, const char **fault)
{
    char byte = peek(scanner, 0);
    if (!has_more(scanner))
        return LEXEME_END;
    if (is_name_byte(byte))
        return kind_of_word(take_word(scanner));
    if (byte == '"')
        return take_string(scanner, fault);
    if (sees(scanner, "[{"))
        return take_code(scanner, fault);
    if (sees(scanner, "/*")) {
        scanner->at = scanner->text.length;
        *fault = "a comment is not closed";
        return LEXEME_FAULT;
    }
    if ((byte == '$' || byte == '!') && is_name_byte(peek(scanner, 1))) {
        scanner->at++;
        take_word(scanner);
        return byte == '$' ? LEXEME_LABEL : LEXEME_OPERATOR;
    }
    return take_directive(scanner) ? LEXEME_DIRECTIVE : take_mark(scanner, fault);
}

Lexeme scanner_next(Scanner *scanner)
{
    skip_blanks(scanner);
    Lexeme lexeme = {.offset = (uint32_t)scanner->at};
    lexeme.kind = take(scanner, &lexeme.fault);
    lexeme.text = slice_range(scanner->text, lexeme.offset, scanner->at);
    scanner->starts_line = false;
    return lexeme;
}

Lexeme scanner_next_directive(Scanner *scanner)
{
    for (;;) {
        skip_blanks(scanner);
        Scanner ahead = *scanner;
        if (!has_more(scanner) || sees(scanner, "/*") || take_directive(&ahead))
            return scanner_next(scanner);
        skip_line(scanner);
    }
}

bool scanner_next_include(Scanner *scanner, Slice *name)
{
    bool follows_include = false;
    for (Lexeme token; (token = scanner_next(scanner)).kind != LEXEME_END;) {
        if (follows_include && token.kind == LEXEME_STRING) {
            *name = lexeme_unquoted(token).text;
            return true;
        }
        if (token.kind != LEXEME_FAULT) /* TableGen reads on past a NUL. */
            follows_include = slice_is(token.text, "include");
    }
    return false;
}
