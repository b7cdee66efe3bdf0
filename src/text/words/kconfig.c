/* The words of Kconfig files, and of the configurations that are made from them. An option is
 * written FOO in Kconfig and CONFIG_FOO everywhere else, and gets the second name here too. */
#include "text/words/scanner.h"

#include "base/map.h"

static const char prefix[] = "CONFIG_";

static Word *add_option(const WordScanner *scanner, uint32_t start, uint32_t end)
{
    Word *word = add_word(scanner, start, end, WORD_OPTION);
    word->name =
        slice_of(arena_format(scanner->arena, "%s%.*s", prefix, SLICE_ARGUMENTS(word->name)));
    return word;
}

/* An option may start with a digit, as 64BIT does. */
static bool is_option(Slice word)
{
    size_t digits = 0;
    while (digits < word.length && byte_is_digit(word.data[digits]))
        digits++;
    return digits < word.length && !slice_starts_with(word, "0x") &&
           !slice_starts_with(word, "0X") && !list_has("y m n if on", word);
}

/* From the parenthesis of $(cc-option,...), which holds a shell's words and no options. */
static uint32_t skip_macro(const WordScanner *scanner, uint32_t at)
{
    for (int depth = 0; at < text_end(scanner) && !byte_ends_line(byte_at(scanner, at));) {
        char byte = byte_at(scanner, at++);
        depth += (byte == '(') - (byte == ')');
        if (depth == 0)
            break;
    }
    return at;
}

/* Returns the end of the line, or of the last one that continues it. */
static uint32_t read_expression(const WordScanner *scanner, uint32_t at)
{
    while (at < text_end(scanner) && !byte_ends_line(byte_at(scanner, at))) {
        char byte = byte_at(scanner, at);
        uint32_t end = skip_name(scanner, at);
        if (byte == '#') {
            end = skip_line(scanner, at);
        } else if (byte == '"' || byte == '\'') {
            end = find_closing_quote(scanner, at);
            end += byte_at(scanner, end) == byte;
        } else if (byte == '\\' && byte_ends_line(byte_at(scanner, at + 1))) {
            end = skip_line_end(scanner, at + 1);
        } else if (text_has_at(scanner, at, "$(")) {
            end = skip_macro(scanner, at + 1);
        } else if (is_option(text_between(scanner, at, end))) {
            add_option(scanner, at, end);
        }
        at = MAX(end, at + 1);
    }
    return at;
}

/* The text ends before the first line that is indented less than its own first. */
uint32_t skip_help(const WordScanner *scanner, uint32_t end)
{
    uint32_t wanted = 0;
    for (uint32_t at = skip_line_end(scanner, end); at < text_end(scanner);) {
        uint32_t line_end = skip_line(scanner, at);
        if (skip_blanks(scanner, at) < line_end) {
            uint32_t indent = indent_at(scanner, at);
            if (indent == 0 || indent < wanted)
                break;
            wanted = wanted ? wanted : indent;
            end = line_end;
        }
        at = skip_line_end(scanner, line_end);
    }
    return end;
}

static uint32_t read_source(const WordScanner *scanner, uint32_t at)
{
    uint32_t end = skip_name_with(scanner, at, "./-");
    if (byte_is_one_of(byte_at(scanner, at), "\"'"))
        end = add_quoted(scanner, at, WORD_PATH);
    else if (end > at)
        add_word(scanner, at, end, WORD_PATH);
    return skip_line(scanner, end);
}

void scan_kconfig(const WordScanner *scanner)
{
    static const char attributes[] = "bool tristate int hex string prompt default def_bool "
                                     "def_tristate depends select imply range visible";
    WordList *words = scanner->words;
    size_t open = NONE; /* the word of the option that the attributes belong to */
    for (uint32_t at = text_start(scanner); at < text_end(scanner);
         at = skip_line_end(scanner, at)) {
        uint32_t start = skip_blanks(scanner, at);
        at = skip_name_with(scanner, start, "-");
        Slice keyword = text_between(scanner, start, at);
        if (list_has("config menuconfig", keyword)) {
            size_t first = words->count;
            at = read_expression(scanner, at);
            open = words->count > first ? first : NONE;
        } else if (list_has(attributes, keyword)) {
            at = read_expression(scanner, at);
        } else if (list_has("help ---help---", keyword)) {
            at = skip_help(scanner, skip_line(scanner, at));
        } else {
            if (list_has("source rsource osource orsource", keyword))
                at = read_source(scanner, skip_blanks(scanner, at));
            else
                at =
                    slice_is(keyword, "if") ? read_expression(scanner, at) : skip_line(scanner, at);
            if (keyword.length && !list_has("option modules transitional", keyword))
                open = NONE;
            continue;
        }
        if (open != NONE)
            word_define(&words->items[open], at);
    }
}

void scan_configuration(const WordScanner *scanner)
{
    for (uint32_t at = text_start(scanner); at < text_end(scanner);
         at = skip_line_end(scanner, skip_line(scanner, at))) {
        at = skip_blanks(scanner, at);
        bool is_comment = byte_at(scanner, at) == '#';
        uint32_t start = skip_blanks(scanner, at + is_comment);
        uint32_t end = skip_name(scanner, start);
        if (text_has_at(scanner, start, prefix) &&
            (!is_comment || text_has_at(scanner, end, " is not set")))
            add_word(scanner, start, end, WORD_OPTION);
    }
}
