/* Tells which names unread C declares as locals, parameters or labels. Those have no tags, and a
 * large tree has a global `dev` or `ret` somewhere, to which they must not lead.
 *
 * A declaration is known by its look: words and stars, and then a name before one of ; , = ) [
 * The answer holds for the whole file, since a file seldom uses a global that it also hides. */
#include "query/names/internal.h"

#include "text/words/scanner.h"

enum { LARGEST_FILE_READ = 1 << 20 };

typedef struct {
    bool may_declare;    /* only words and stars have come since one of ; { } ( , */
    unsigned type_words; /* of those */
    int depth;           /* of brackets of all kinds */
    int list_depth;      /* of a declaration that a comma would continue, or -1 */
} Reading;

/* `Size *n` and `Size* n` declare, but `size * n` multiplies. */
static bool is_lopsided(const WordScanner *scanner, Token star)
{
    char before = byte_at(scanner, star.offset - 1);
    char after = byte_at(scanner, star.offset + star.length);
    return before == '*' || after == '*' || byte_is_blank(before) != byte_is_blank(after);
}

static void read_punctuation(Reading *reading, const WordScanner *scanner, Token token)
{
    char sign = byte_at(scanner, token.offset);
    if (token.length == 1 && byte_is_one_of(sign, "*&")) {
        reading->may_declare &= reading->type_words > 1 || is_lopsided(scanner, token);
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

static void find_locals(Query *query, const StoredFile *file, Slice text)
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
        else if (read_word(&reading, word.name, before, token_text(text, next), is_in_statement) &&
                 word_is_a_use(query, file, &word))
            map_add(&query->local_names, hash_slice(word.name));
        if (list_has("; { } (", word.name))
            is_in_statement = !slice_is(word.name, "(");
        before = word.name;
    }
}

bool word_is_a_local(Query *query, const StoredFile *file, const Word *word)
{
    if (word->kind != WORD_PLAIN || word->is_called)
        return false;
    if (query->file_of_local_names != file) {
        query->file_of_local_names = file;
        map_release(&query->local_names);
        Buffer text = {0};
        if (file->size <= LARGEST_FILE_READ && scanned_syntax(query, file) == SYNTAX_C)
            add_file_text(query, file, 0, file->size, &text);
        find_locals(query, file, buffer_slice(&text));
        buffer_release(&text);
    }
    return map_has(&query->local_names, hash_slice(word->name));
}
