/* The words of device trees: labels, compatible strings, includes, and the macros of C's
 * preprocessor. The names of nodes and properties are no symbols. */
#include "text/words/scanner.h"

typedef struct {
    const WordScanner *scanner;
    bool is_in_value; /* between a property's = and its ; */
    uint32_t depth;   /* of braces */
    /* The labels whose nodes have not ended, each as its word and then the depth at which it is. */
    Numbers open;
} Reader;

uint32_t scan_compatible_list(const WordScanner *scanner, uint32_t at)
{
    while (at < text_end(scanner)) {
        char byte = byte_at(scanner, at);
        uint32_t end =
            byte == '"' ? add_quoted(scanner, at, WORD_COMPATIBLE) : skip_c_comment(scanner, at);
        if (end == at && !byte_is_one_of(byte, ", \t\r\n"))
            break;
        at = MAX(end, at + 1);
    }
    return at;
}

static void end_statement(Reader *reader, uint32_t end)
{
    reader->is_in_value = false;
    for (; reader->open.count && vector_last(&reader->open) >= reader->depth;
         reader->open.count -= 2)
        word_define(&reader->scanner->words->items[reader->open.items[reader->open.count - 2]],
                    end);
}

/* Returns the offset after what it has read. */
static uint32_t read_name(Reader *reader, uint32_t start)
{
    const WordScanner *scanner = reader->scanner;
    uint32_t end = skip_name(scanner, start);
    bool is_name = byte_starts_name(byte_at(scanner, start));
    if (is_name && byte_at(scanner, start - 1) == '&' && byte_at(scanner, start - 2) != '&') {
        add_word(scanner, start, end, WORD_LABEL);
    } else if (is_name && !reader->is_in_value && byte_at(scanner, end) == ':') {
        vector_push(&reader->open, (uint32_t)scanner->words->count);
        vector_push(&reader->open, reader->depth);
        word_define(add_word(scanner, start, end, WORD_LABEL), end);
    } else if (reader->is_in_value) {
        if (is_name)
            add_name(scanner, start, end, WORD_PLAIN)->is_argument =
                byte_is_one_of(byte_at(scanner, end), ",)");
    } else {
        uint32_t whole = skip_name_with(scanner, start, ",.+-@#?");
        uint32_t next = skip_blanks(scanner, whole);
        if (slice_is(text_between(scanner, start, whole), "compatible") &&
            byte_at(scanner, next) == '=') {
            reader->is_in_value = true;
            return scan_compatible_list(scanner, next + 1);
        }
        /* A macro may stand for properties or nodes. */
        bool is_macro = byte_is_capital(byte_at(scanner, start)) || byte_at(scanner, end) == '(';
        if (!is_name || !is_macro || byte_is_one_of(byte_at(scanner, next), "={"))
            return whole;
        add_name(scanner, start, end, WORD_PLAIN);
    }
    return end;
}

/* Returns the offset after what starts with the punctuation at `at`, or `at`. */
static uint32_t read_mark(Reader *reader, uint32_t at)
{
    const WordScanner *scanner = reader->scanner;
    switch (byte_at(scanner, at)) {
    case '#':
        return scan_directive(scanner, at);
    case '"':
        return find_closing_quote(scanner, at) + 1;
    case '[': /* bytes, in hexadecimal */
        return skip_name_with(scanner, at + 1, " \t");
    case '&':
        return text_has_at(scanner, at, "&{") ? skip_name_with(scanner, at + 2, "/,.+-@") + 1 : at;
    case '/': {
        uint32_t end = skip_name_with(scanner, at + 1, "-");
        if (end == at + 1 || byte_at(scanner, end) != '/')
            return skip_c_comment(scanner, at);
        uint32_t next = skip_blanks(scanner, end + 1);
        bool is_include = text_has_at(scanner, at, "/include/") && byte_at(scanner, next) == '"';
        return is_include ? add_quoted(scanner, next, WORD_PATH) : next;
    }
    case '=':
        reader->is_in_value = true;
        return at;
    case '{':
        reader->depth++;
        return at;
    case '}':
        reader->depth -= reader->depth > 0;
        return at;
    case ';':
        end_statement(reader, at + 1);
        return at;
    default:
        return at;
    }
}

void scan_device_tree(const WordScanner *scanner)
{
    Reader reader = {.scanner = scanner};
    for (uint32_t at = text_start(scanner); at < text_end(scanner);) {
        uint32_t end =
            byte_is_of_name(byte_at(scanner, at)) ? read_name(&reader, at) : read_mark(&reader, at);
        at = MAX(end, at + 1);
    }
    vector_release(&reader.open);
}
