#include "text/words/scanner.h"

enum { TAB_WIDTH = 8 };

void words_scan(Syntax syntax, Slice text, Arena *arena, WordList *words)
{
    static void (*const scans[])(const WordScanner *) = {
        [SYNTAX_C] = scan_c,
        [SYNTAX_ASSEMBLER] = scan_assembler,
        [SYNTAX_LINKER_SCRIPT] = scan_linker_script,
        [SYNTAX_KCONFIG] = scan_kconfig,
        [SYNTAX_CONFIGURATION] = scan_configuration,
        [SYNTAX_MAKE] = scan_makefile,
        [SYNTAX_DEVICE_TREE] = scan_device_tree,
        [SYNTAX_BINDING] = scan_binding,
        [SYNTAX_TABLEGEN] = scan_tablegen,
        [SYNTAX_SCRIPT] = scan_script,
        [SYNTAX_OTHER] = scan_other,
    };
    if (syntax != SYNTAX_NONE && text.length)
        scans[syntax](&(WordScanner){text, arena, words});
}

uint32_t skip_name_with(const WordScanner *scanner, uint32_t at, const char *others)
{
    at = skip_name(scanner, at);
    while (byte_is_one_of(byte_at(scanner, at), others))
        at = skip_name(scanner, at + 1);
    return at;
}

uint32_t skip_line(const WordScanner *scanner, uint32_t at)
{
    while (at < text_end(scanner) && !byte_ends_line(scanner->text.data[at]))
        at++;
    return at;
}

uint32_t skip_line_end(const WordScanner *scanner, uint32_t at)
{
    return at + (text_has_at(scanner, at, "\r\n") ? 2 : 1);
}

uint32_t skip_past(const WordScanner *scanner, uint32_t at, const char *closer)
{
    Slice rest = text_between(scanner, at, text_end(scanner));
    const char *found = memmem(rest.data, rest.length, closer, strlen(closer));
    return found ? (uint32_t)(found + strlen(closer) - scanner->text.data) : text_end(scanner);
}

uint32_t skip_c_comment(const WordScanner *scanner, uint32_t at)
{
    if (text_has_at(scanner, at, "/*"))
        return skip_past(scanner, at + 2, "*/");
    return text_has_at(scanner, at, "//") ? skip_line(scanner, at) : at;
}

uint32_t find_closing_quote(const WordScanner *scanner, uint32_t at)
{
    char quote = byte_at(scanner, at);
    for (at++; at < text_end(scanner); at++) {
        char byte = scanner->text.data[at];
        if (byte == quote || byte_ends_line(byte))
            return at;
        if (byte == '\\' && !byte_ends_line(byte_at(scanner, at + 1)))
            at++;
    }
    return text_end(scanner);
}

uint32_t indent_at(const WordScanner *scanner, uint32_t at)
{
    uint32_t width = 0;
    for (; byte_is_blank(byte_at(scanner, at)); at++)
        width += byte_at(scanner, at) == '\t' ? TAB_WIDTH - (width % TAB_WIDTH) : 1;
    return width;
}

Word *add_name(const WordScanner *scanner, uint32_t start, uint32_t end, WordKind kind)
{
    Word *word = add_word(scanner, start, end, kind);
    word->is_called = byte_at(scanner, skip_blanks(scanner, end)) == '(';
    return word;
}

void add_names_between(const WordScanner *scanner, uint32_t start, uint32_t end)
{
    for (uint32_t at = start; at < end;) {
        uint32_t after = MIN(skip_name(scanner, at), end);
        if (byte_starts_name(byte_at(scanner, at)))
            add_word(scanner, at, after, WORD_PLAIN);
        at = MAX(after, at + 1);
    }
}

uint32_t add_quoted(const WordScanner *scanner, uint32_t at, WordKind kind)
{
    uint32_t end = find_closing_quote(scanner, at);
    if (byte_at(scanner, end) != byte_at(scanner, at))
        return end;
    if (end > at + 1)
        add_word(scanner, at + 1, end, kind);
    return end + 1;
}

void word_define(Word *word, uint32_t end)
{
    word->defines = true;
    word->end = MAX(end, word->offset + word->length);
}

bool list_has(const char *list, Slice word)
{
    if (!word.length || !*word.data)
        return false;
    for (const char *at = strchr(list, *word.data); at; at = strchr(at + 1, *word.data)) {
        if (at != list && at[-1] != ' ')
            continue;
        size_t same = 1;
        while (same < word.length && at[same] == word.data[same] && at[same] > ' ')
            same++;
        if (same == word.length && at[same] <= ' ')
            return true;
    }
    return false;
}

bool looks_compatible(Slice text)
{
    size_t comma = 0;
    if (!text.length || !byte_starts_name(*text.data))
        return false;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (byte == ',' && !comma)
            comma = i;
        else if (!byte_is_of_name(byte) && !byte_is_one_of(byte, comma ? "-.+" : "-"))
            return false;
    }
    return comma >= 2 && comma + 2 < text.length && byte_is_of_name(text.data[comma + 1]);
}
