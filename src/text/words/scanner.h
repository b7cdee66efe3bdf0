/* What the scanners of all the languages share. Each of them has a file in this folder. */
#ifndef REFSCOPE_TEXT_WORDS_SCANNER_H
#define REFSCOPE_TEXT_WORDS_SCANNER_H

#include "text/lexer.h"
#include "text/utf8.h"
#include "text/words.h"

typedef struct {
    Slice text;
    Arena *arena;
    WordList *words;
} WordScanner;

void scan_c(const WordScanner *scanner);
void scan_assembler(const WordScanner *scanner);
void scan_linker_script(const WordScanner *scanner);
void scan_kconfig(const WordScanner *scanner);
void scan_configuration(const WordScanner *scanner);
void scan_makefile(const WordScanner *scanner);
void scan_device_tree(const WordScanner *scanner);
void scan_binding(const WordScanner *scanner);
void scan_tablegen(const WordScanner *scanner);
void scan_script(const WordScanner *scanner);
void scan_other(const WordScanner *scanner);

/* For the languages that go through C's preprocessor. If the # at `at` starts a directive, scans it
 * and returns its end. Otherwise returns `at`. */
uint32_t scan_directive(const WordScanner *scanner, uint32_t at);
/* Scans a device tree's list of compatible strings from `at`, and returns its end. */
uint32_t scan_compatible_list(const WordScanner *scanner, uint32_t at);

static inline uint32_t text_start(const WordScanner *scanner)
{
    return (uint32_t)utf8_mark_length(scanner->text);
}

static inline uint32_t text_end(const WordScanner *scanner)
{
    return (uint32_t)scanner->text.length;
}

/* NUL outside the text, also at `0 - 1`. */
static inline char byte_at(const WordScanner *scanner, uint32_t at)
{
    return (char)(at < scanner->text.length ? scanner->text.data[at] : '\0');
}

static inline Slice text_between(const WordScanner *scanner, uint32_t start, uint32_t end)
{
    return slice_range(scanner->text, start, end);
}

static inline bool text_has_at(const WordScanner *scanner, uint32_t at, const char *wanted)
{
    return slice_starts_with(text_between(scanner, at, text_end(scanner)), wanted);
}

static inline bool byte_is_one_of(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

static inline bool byte_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool byte_is_capital(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

static inline bool byte_is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static inline bool byte_ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* Outside C, a dollar sign is no part of a name. */
static inline bool byte_is_of_name(char byte)
{
    return is_word_byte(byte) && byte != '$';
}

static inline bool byte_starts_name(char byte)
{
    return byte_is_of_name(byte) && !byte_is_digit(byte);
}

static inline uint32_t skip_blanks(const WordScanner *scanner, uint32_t at)
{
    while (byte_is_blank(byte_at(scanner, at)))
        at++;
    return at;
}

static inline uint32_t skip_name(const WordScanner *scanner, uint32_t at)
{
    while (byte_is_of_name(byte_at(scanner, at)))
        at++;
    return at;
}

/* Passes the bytes of names, and those in `others`. */
uint32_t skip_name_with(const WordScanner *scanner, uint32_t at, const char *others);
/* To the next line end. */
uint32_t skip_line(const WordScanner *scanner, uint32_t at);
/* Past the line end at `at`. */
uint32_t skip_line_end(const WordScanner *scanner, uint32_t at);
/* Past the next `closer`, or to the end of the text. */
uint32_t skip_past(const WordScanner *scanner, uint32_t at, const char *closer);
/* Past a comment in either of C's forms. It returns `at` if none starts there. */
uint32_t skip_c_comment(const WordScanner *scanner, uint32_t at);
/* From an opening quote to the closing one, or to the line's end if it has none. */
uint32_t find_closing_quote(const WordScanner *scanner, uint32_t at);
/* From the end of Kconfig's `help` line to the end of its text. */
uint32_t skip_help(const WordScanner *scanner, uint32_t end);
/* The width of the blanks at `at`, with a tab stop at every eighth column. */
uint32_t indent_at(const WordScanner *scanner, uint32_t at);

/* The word lasts until the next is added. */
static inline Word *add_word(const WordScanner *scanner, uint32_t start, uint32_t end,
                             WordKind kind)
{
    vector_push(scanner->words, (Word){.offset = start,
                                       .length = end - start,
                                       .name = {scanner->text.data + start, end - start},
                                       .kind = kind});
    return &vector_last(scanner->words);
}

/* Adds a word, and notes whether an opening parenthesis follows it. */
Word *add_name(const WordScanner *scanner, uint32_t start, uint32_t end, WordKind kind);
/* Adds all the names between two offsets, whatever stands between them. */
void add_names_between(const WordScanner *scanner, uint32_t start, uint32_t end);
/* Adds what the quotes at `at` hold, unless that is nothing. Returns the offset after them. */
uint32_t add_quoted(const WordScanner *scanner, uint32_t at, WordKind kind);
/* Makes it a definition that ends at `end`, or with its name if that is later. */
void word_define(Word *word, uint32_t end);

/* Whether it has the form "vendor,model". */
bool looks_compatible(Slice text);

#endif
