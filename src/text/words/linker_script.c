/* The words of linker scripts, and of version scripts and other lists of symbols. */
#include "text/words/scanner.h"

static const char keywords[] =
    "ABSOLUTE ADDR ALIGN ALIGNOF ASSERT AT BYTE COMMON CONSTRUCTORS DEFINED DISCARD ENTRY "
    "EXCLUDE_FILE EXPORTS EXTERN FILL FLAGS GROUP HIDDEN INCLUDE INPUT KEEP LENGTH LOADADDR LONG "
    "MEMORY NOLOAD ORIGIN OUTPUT_ARCH OUTPUT_FORMAT PHDRS PROVIDE PROVIDE_HIDDEN QUAD SECTIONS "
    "SHORT SIZEOF SIZEOF_HEADERS SORT SORT_BY_ALIGNMENT SORT_BY_NAME SUBALIGN VERSION extern "
    "global local";

/* Returns the offset after the name. */
static uint32_t read_name(const WordScanner *scanner, uint32_t start, char before)
{
    uint32_t end = skip_name(scanner, start);
    uint32_t next = skip_blanks(scanner, end);
    if (byte_is_digit(byte_at(scanner, start)) ||
        list_has(keywords, text_between(scanner, start, end)))
        return end;
    Word *word = add_name(scanner, start, end, WORD_PLAIN);
    char after = byte_at(scanner, next);
    word->is_argument = byte_is_one_of(before, "(,") && byte_is_one_of(after, "),");
    /* A region's `org = 0, len = 1K` defines nothing, nor does a section's `:text = 0x90`. */
    if (after == '=' && before != ':' && byte_at(scanner, next + 1) != '=' &&
        !list_has("org len o l", word->name)) {
        uint32_t stop = next + 1;
        while (stop < text_end(scanner) && !byte_is_one_of(byte_at(scanner, stop), ";=\r\n"))
            stop++;
        word->kind = WORD_LABEL;
        word_define(word, stop + (byte_at(scanner, stop) == ';'));
    }
    return end;
}

void scan_linker_script(const WordScanner *scanner)
{
    char before = ';'; /* the last byte that was no blank and in no comment */
    for (uint32_t at = text_start(scanner); at < text_end(scanner);) {
        char byte = byte_at(scanner, at);
        uint32_t end = skip_c_comment(scanner, at);
        if (end > at || (unsigned char)byte <= ' ') {
            at = MAX(end, at + 1);
            continue;
        }
        if (byte == '#') {
            end = scan_directive(scanner, at);
            at = end > at ? end : skip_line(scanner, at);
            continue;
        }
        if (byte == '"') {
            /* A version script may quote a C++ name. Other strings are messages and formats. */
            end = find_closing_quote(scanner, at);
            if (byte_is_one_of(before, "{;"))
                add_names_between(scanner, at + 1, end);
            end++;
        } else if (byte == '.') {
            end = skip_name_with(scanner, at, "."); /* a section */
        } else if (byte_is_of_name(byte)) {
            end = read_name(scanner, at, before);
        }
        before = byte;
        at = MAX(end, at + 1);
    }
}
