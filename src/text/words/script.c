/* The words of all other languages, of which only the comments and the strings are known. A string
 * with a blank in it is prose, but for its $name and {name}. One without may well be a symbol's
 * name or a compiler's flag, as in dlsym("name") and "-DNAME". Nor is one prose that holds flags,
 * or the C that a script writes. */
#include "text/words/scanner.h"

/* Those of the common languages that are seldom a name in another. */
static const char keywords[] =
    "False None True and as async await break case class const continue def done elif else elsif "
    "enum esac except false fi finally fn for from func function if impl import in is lambda let "
    "local mut my not or pass pub raise return self static struct sub then this trait true try "
    "unless unsafe use var while with yield";

/* Returns the offset after the name, or after the number. */
static uint32_t read_name(const WordScanner *scanner, uint32_t start)
{
    uint32_t end = skip_name(scanner, start);
    char before = byte_at(scanner, start - 1);
    char earlier = byte_at(scanner, start - 2);
    if (before == '-' && !byte_is_of_name(earlier) && byte_at(scanner, start) == 'D')
        start++;
    bool is_member = (before == '.' && earlier != '.') || (before == '>' && earlier == '-');
    bool is_prefix = end - start <= 2 && byte_is_one_of(byte_at(scanner, end), "\"'") &&
                     list_has("f r b u rb br fr rf", text_between(scanner, start, end));
    if (start < end && byte_starts_name(byte_at(scanner, start)) && !is_prefix &&
        (is_member || !list_has(keywords, text_between(scanner, start, end))))
        add_name(scanner, start, end, is_member ? WORD_MEMBER : WORD_PLAIN);
    return end;
}

static bool holds_code(Slice content)
{
    static const char *const signs[] = {");", "-Wl,", "LINKER:", " -D"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (memmem(content.data, content.length, signs[i], strlen(signs[i])))
            return true;
    return false;
}

static void read_string_content(const WordScanner *scanner, uint32_t start, uint32_t end)
{
    Slice content = text_between(scanner, start, end);
    bool is_prose =
        memchr(content.data, ' ', content.length) && *content.data != '-' && !holds_code(content);
    for (uint32_t at = start; at < end;) {
        char byte = byte_at(scanner, at);
        char before = byte_at(scanner, at - 1);
        bool is_inserted =
            before == '$' || before == '{' || (before == '(' && byte_at(scanner, at - 2) == '$');
        if (!byte_is_of_name(byte))
            at += byte == '\\' || byte == '%' ? 2 : 1;
        else
            at = !is_prose || is_inserted ? read_name(scanner, at) : skip_name(scanner, at);
    }
}

/* Returns the offset after the string. A quote that its line does not close is passed alone, so
 * that an apostrophe hides nothing. */
static uint32_t read_string(const WordScanner *scanner, uint32_t at)
{
    char quote = byte_at(scanner, at);
    const char triple[] = {quote, quote, quote, '\0'};
    if (text_has_at(scanner, at, triple)) {
        uint32_t after = skip_past(scanner, at + 3, triple);
        if (holds_code(text_between(scanner, at, after)))
            read_string_content(scanner, at + 3, after);
        return after;
    }
    uint32_t end = find_closing_quote(scanner, at);
    if (byte_at(scanner, end) != quote)
        return at + 1;
    read_string_content(scanner, at + 1, end);
    return end + 1;
}

/* Returns `at` if no comment starts there. $# and dir/x are common in scripts, also with a star. */
static uint32_t skip_comment(const WordScanner *scanner, uint32_t at, bool has_hash_comments)
{
    char before = byte_at(scanner, at - 1);
    bool stands_apart = (unsigned char)before <= ' ' || at == text_start(scanner);
    if (byte_at(scanner, at) == '#') {
        bool is_comment = has_hash_comments || byte_is_one_of(byte_at(scanner, at + 1), " #");
        return stands_apart && is_comment ? skip_line(scanner, at) : at;
    }
    return !has_hash_comments && (stands_apart || byte_is_one_of(before, ";,(){}"))
               ? skip_c_comment(scanner, at)
               : at;
}

static void scan_text(const WordScanner *scanner, bool has_hash_comments)
{
    /* Go has its C in the comments before this line. */
    const char *import = memmem(scanner->text.data, scanner->text.length, "\nimport \"C\"",
                                strlen("\nimport \"C\""));
    uint32_t code_end = import ? (uint32_t)(import - scanner->text.data) : 0;
    for (uint32_t at = text_start(scanner); at < text_end(scanner);) {
        char byte = byte_at(scanner, at);
        uint32_t end = at;
        if (byte_is_of_name(byte))
            end = read_name(scanner, at);
        else if ((byte == '#' || byte == '/') && at >= code_end)
            end = skip_comment(scanner, at, has_hash_comments);
        else if (byte == '\\' && !byte_is_of_name(byte_at(scanner, at + 1)))
            end = at + 2;
        else if (byte == '\'' && !has_hash_comments &&
                 (byte_is_one_of(byte_at(scanner, at - 1), "&<") ||
                  text_has_at(scanner, at, "'static ")))
            end = skip_name(scanner, at + 1); /* a lifetime of Rust */
        else if (byte == '"' || byte == '\'')
            end = read_string(scanner, at);
        at = MAX(end, at + 1);
    }
}

void scan_script(const WordScanner *scanner)
{
    scan_text(scanner, true);
}

void scan_other(const WordScanner *scanner)
{
    scan_text(scanner, false);
}
