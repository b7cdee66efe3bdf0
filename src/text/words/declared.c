/* The names that C declares. A declaration is known by its look: words and stars, and then a name
 * before one of ; , = ) [ */
#include "text/words/scanner.h"

typedef struct {
    bool may_declare;    /* only words and stars have come since one of ; { } ( , */
    unsigned type_words; /* of those */
    int depth;           /* of brackets of all kinds */
    int list_depth;      /* of a declaration that a comma would continue, or -1 */
} Reading;

/* `Size *n` and `Size* n` declare, but `size * n` multiplies. */
static bool looks_like_declarator(const WordScanner *scanner, Token star)
{
    char before = byte_at(scanner, star.offset - 1);
    char after = byte_at(scanner, star.offset + star.length);
    return before == '*' || after == '*' || byte_is_blank(before) != byte_is_blank(after);
}

static void read_punctuation(Reading *reading, const WordScanner *scanner, Token token)
{
    char sign = byte_at(scanner, token.offset);
    if (token.length == 1 && byte_is_one_of(sign, "*&")) {
        reading->may_declare &= reading->type_words > 1 || looks_like_declarator(scanner, token);
        return;
    }
    reading->depth += byte_is_one_of(sign, "([{") - byte_is_one_of(sign, ")]}");
    if (sign == ';' || reading->depth < reading->list_depth)
        reading->list_depth = -1;
    reading->may_declare = byte_is_one_of(sign, ";{}(,");
    reading->type_words = sign == ',' && reading->depth == reading->list_depth;
}

/* Gives whether the word is what a declaration declares. */
static bool read_word(Reading *reading, Slice word, Slice before, Slice after, bool is_in_statement)
{
    bool is_declared = reading->may_declare && reading->type_words && after.length == 1 &&
                       byte_is_one_of(*after.data, ";,=)[") && !slice_starts_with(word, "__") &&
                       !list_has("struct union enum class", before);
    if (is_declared && is_in_statement)
        reading->list_depth = reading->depth;
    if (list_has("return else do goto case sizeof extern typedef using new delete throw", word))
        reading->may_declare = false;
    reading->type_words += !list_has("const volatile", word);
    return is_declared || slice_is(before, "goto");
}

void words_scan_declared(Slice text, WordList *words)
{
    const WordScanner scanner = {.text = text};
    Reading reading = {.may_declare = true, .list_depth = -1};
    Lexer lexer = lexer_start(text, 0);
    Slice before = slice_of("");
    bool is_in_statement = true; /* as opposed to a list of parameters, whose commas part types */
    for (Token token = lexer_next_code(&lexer), next; token.kind != TOKEN_END; token = next) {
        next = lexer_next_code(&lexer);
        Word word = {
            .offset = token.offset, .length = token.length, .name = token_text(text, token)};
        if (token.in_directive)
            continue;
        if (token.kind != TOKEN_WORD)
            read_punctuation(&reading, &scanner, token);
        else if (read_word(&reading, word.name, before, token_text(text, next), is_in_statement))
            vector_push(words, word);
        if (list_has("; { } (", word.name))
            is_in_statement = !slice_is(word.name, "(");
        before = word.name;
    }
}
