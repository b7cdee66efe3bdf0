/* The compatible strings in a binding, which describes a device in YAML or in free text. Both list
 * the strings under a line about `compatible`, indented further than that line. Those are
 * definitions. The ones in an example, and in YAML's conditions, are uses. */
#include "text/words/scanner.h"

#include "base/hash.h"
#include "base/map.h"

typedef struct {
    const WordScanner *scanner;
    bool is_yaml;
    /* The indents of the lines that opened the blocks which the reader is in, or NONE. */
    uint32_t list, condition, prose;
    Map defined; /* a string that is listed again, as a fallback, is then a use */
} Reader;

static void add_string(Reader *reader, uint32_t start, uint32_t end)
{
    Word *word = add_word(reader->scanner, start, end, WORD_COMPATIBLE);
    if (reader->condition == NONE && map_add(&reader->defined, hash_slice(word->name)))
        word_define(word, end);
}

/* In YAML every value is a string. In text it must be quoted, or look like one. */
static void read_listed(Reader *reader, uint32_t at, uint32_t line_end)
{
    const WordScanner *scanner = reader->scanner;
    while (at < line_end && !(reader->is_yaml && byte_at(scanner, at) == '#')) {
        if (!byte_is_of_name(byte_at(scanner, at))) {
            at++;
            continue;
        }
        uint32_t after = skip_name_with(scanner, at, ",.+-/");
        uint32_t end = after;
        while (byte_is_one_of(byte_at(scanner, end - 1), ",."))
            end--;
        bool is_quoted = byte_at(scanner, at - 1) == '"' && byte_at(scanner, after) == '"';
        bool is_whole = !byte_is_one_of(byte_at(scanner, after), "<*") &&
                        !byte_is_one_of(byte_at(scanner, at - 1), "<>");
        Slice string = text_between(scanner, at, end);
        if (reader->is_yaml ? byte_at(scanner, after) != ':' && !list_has("true false", string)
                            : is_quoted || (is_whole && looks_compatible(string)))
            add_string(reader, at, end);
        at = after;
    }
}

static void close_blocks(Reader *reader, uint32_t indent, uint32_t start)
{
    /* Text may list its strings straight below the line, each in quotes. */
    const WordScanner *scanner = reader->scanner;
    bool goes_on = !reader->is_yaml && byte_at(scanner, start) == '"';
    if (indent <= reader->list && !goes_on)
        reader->list = NONE;
    if (indent <= reader->condition)
        reader->condition = NONE;
    if (indent <= reader->prose)
        reader->prose = NONE;
}

/* Returns the offset up to which it has read. */
static uint32_t read_line(Reader *reader, uint32_t at, uint32_t line_end)
{
    const WordScanner *scanner = reader->scanner;
    uint32_t indent = indent_at(scanner, at);
    uint32_t first = skip_blanks(scanner, at);
    uint32_t start = first;
    while (byte_is_one_of(byte_at(scanner, start), "-* \t"))
        start++;
    if (start == line_end || (reader->is_yaml && byte_at(scanner, start) == '#'))
        return line_end;
    if (reader->is_yaml)
        indent += start - first; /* in `- if:`, the key's own column counts */
    close_blocks(reader, indent, start);
    uint32_t end = skip_name(scanner, start);
    uint32_t next = skip_blanks(scanner, end);
    Slice key = text_between(scanner, start, end);
    bool is_key = byte_at(scanner, next) == ':';
    if (list_has("compatible Compatible", key) && byte_at(scanner, next) == '=')
        return scan_compatible_list(scanner, next + 1);
    if (reader->prose != NONE)
        return line_end;
    if (list_has("compatible Compatible", key) && (is_key || !reader->is_yaml)) {
        reader->list = indent;
        read_listed(reader, end, line_end);
    } else if (reader->is_yaml && is_key &&
               !list_has("const enum items oneOf anyOf allOf contains", key)) {
        if (list_has("if select", key))
            reader->condition = MIN(reader->condition, indent);
        else if (reader->list != NONE || list_has("description examples", key))
            reader->prose = indent;
    } else if (reader->list != NONE && byte_at(scanner, start) != '$') {
        read_listed(reader, start, line_end);
    }
    return line_end;
}

void scan_binding(const WordScanner *scanner)
{
    Reader reader = {.scanner = scanner, .list = NONE, .condition = NONE, .prose = NONE};
    reader.is_yaml = skip_past(scanner, 0, "$schema:") < text_end(scanner) ||
                     skip_past(scanner, 0, "\ndescription:") < text_end(scanner) ||
                     skip_past(scanner, 0, " const: ") < text_end(scanner);
    for (uint32_t at = text_start(scanner); at < text_end(scanner);) {
        uint32_t line_end = skip_line(scanner, at);
        at = read_line(&reader, at, line_end);
        at = skip_line_end(scanner, skip_line(scanner, MAX(at, line_end)));
    }
    map_release(&reader.defined);
}
