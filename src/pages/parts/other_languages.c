#include "pages/parts/other_languages.h"

#include "text/words/scanner.h"

typedef struct {
    bool has_c_comments, has_directives;
    const char *comment_signs;       /* each starts a comment unless it is part of a word */
    const char *loose_comment_signs; /* the same, but only before a blank, unlike in `mov r0, #1` */
    const char *quotes;
    const char *keywords;
} Language;

static const char common_keywords[] =
    "False None True and as async await break case class const continue def do done elif else "
    "elsif "
    "enum esac except false fi finally fn for from func function if impl import in is lambda let "
    "match mod mut not or pass pub raise return self static struct sub then trait true try unless "
    "unsafe use var while with yield";

static const Language languages[] = {
    [SYNTAX_ASSEMBLER] = {true, true, "", "#@", "\"", ""},
    [SYNTAX_LINKER_SCRIPT] = {true, true, "", "#", "\"",
                              "ENTRY KEEP MEMORY PHDRS PROVIDE SECTIONS"},
    [SYNTAX_KCONFIG] =
        {false, false, "#", "", "\"'",
         "bool choice comment config def_bool def_tristate default depends endchoice "
         "endif endmenu help hex if imply int mainmenu menu menuconfig on prompt range "
         "select source string tristate visible"},
    [SYNTAX_CONFIGURATION] = {false, false, "#", "", "\"", ""},
    [SYNTAX_MAKE] =
        {false, false, "#", "", "",
         "define else endef endif export ifdef ifeq ifndef ifneq include override unexport"},
    [SYNTAX_DEVICE_TREE] = {true, true, "", "", "\"", ""},
    [SYNTAX_BINDING] = {false, false, "", "#", "\"", ""},
    [SYNTAX_SCRIPT] = {false, false, "#", "", "\"'", common_keywords},
    [SYNTAX_OTHER] = {true, false, "", "", "\"", common_keywords},
};

static bool starts_line(const WordScanner *scanner, uint32_t at)
{
    while (byte_is_blank(byte_at(scanner, at - 1)))
        at--;
    return at <= text_start(scanner) || byte_ends_line(byte_at(scanner, at - 1));
}

/* Each of the functions named end_of returns `at` if no such token starts there. */
static uint32_t end_of_comment(const Language *language, const WordScanner *scanner, uint32_t at)
{
    char byte = byte_at(scanner, at);
    char before = byte_at(scanner, at - 1);
    bool stands_apart = (unsigned char)before <= ' ' || at == text_start(scanner);
    bool is_loose =
        byte_is_one_of(byte, language->loose_comment_signs) &&
        ((unsigned char)byte_at(scanner, at + 1) <= ' ' || byte_at(scanner, at + 1) == byte);
    if (stands_apart && (is_loose || byte_is_one_of(byte, language->comment_signs)))
        return skip_line(scanner, at);
    return language->has_c_comments && before != ':' ? skip_c_comment(scanner, at) : at;
}

/* An apostrophe, and a quote that its line does not close, start nothing. */
static uint32_t end_of_string(const Language *language, const WordScanner *scanner, uint32_t at)
{
    char quote = byte_at(scanner, at);
    const char triple[] = {quote, quote, quote, '\0'};
    if (!byte_is_one_of(quote, language->quotes) || byte_at(scanner, at - 1) == '\\')
        return at;
    if (language->keywords == common_keywords && text_has_at(scanner, at, triple))
        return skip_past(scanner, at + 3, triple);
    uint32_t end = find_closing_quote(scanner, at);
    return byte_at(scanner, end) == quote ? end + 1 : at;
}

/* One of C's preprocessor, unlike a device tree's #address-cells, or an assembler's .directive. */
static uint32_t end_of_directive(Syntax syntax, const WordScanner *scanner, uint32_t at)
{
    char byte = byte_at(scanner, at);
    if (!byte_is_one_of(byte, "#.") || !languages[syntax].has_directives ||
        !starts_line(scanner, at))
        return at;
    uint32_t name = byte == '#' ? skip_blanks(scanner, at + 1) : at + 1;
    uint32_t end = skip_name_with(scanner, name, "-");
    if (byte == '.')
        return syntax == SYNTAX_ASSEMBLER && end > name && byte_at(scanner, end) != ':' ? end : at;
    return list_has("define elif else endif error if ifdef ifndef include undef",
                    text_between(scanner, name, end))
               ? end
               : at;
}

static Token token_at(Syntax syntax, const WordScanner *scanner, uint32_t at)
{
    const Language *language = &languages[syntax];
    uint32_t end = end_of_directive(syntax, scanner, at);
    TokenKind kind = TOKEN_WORD;
    if (end == at) {
        end = end_of_comment(language, scanner, at);
        kind = TOKEN_COMMENT;
    }
    if (end == at) {
        end = end_of_string(language, scanner, at);
        kind = TOKEN_STRING;
    }
    if (end > at)
        return (Token){.offset = at, .length = end - at, .kind = kind};
    /* A path such as include/8250.h is taken whole, so that no part of it is coloured. */
    end = byte_is_of_name(byte_at(scanner, at))
              ? skip_name_with(scanner, at,
                               syntax == SYNTAX_MAKE || syntax == SYNTAX_DEVICE_TREE ? "./-" : "")
              : at;
    kind = TOKEN_PUNCTUATION;
    if (list_has(language->keywords, text_between(scanner, at, end)) &&
        !byte_is_one_of(byte_at(scanner, at - 1), ".-/$"))
        kind = TOKEN_WORD;
    else if (byte_is_digit(byte_at(scanner, at)) && language->has_c_comments)
        kind = TOKEN_NUMBER;
    return (Token){.offset = at, .length = MAX(end - at, 1), .kind = kind};
}

Token other_language_next(Syntax syntax, Lexer *lexer)
{
    const WordScanner scanner = {.text = lexer->text};
    while (languages[syntax].keywords && lexer->at < text_end(&scanner)) {
        Token token = token_at(syntax, &scanner, lexer->at);
        lexer->at += token.length;
        if (syntax == SYNTAX_KCONFIG && slice_is(token_text(lexer->text, token), "help"))
            lexer->at = skip_help(&scanner, skip_line(&scanner, lexer->at));
        if (token.kind != TOKEN_PUNCTUATION)
            return token;
    }
    return (Token){.offset = text_end(&scanner), .kind = TOKEN_END};
}
