/* TableGen's tokens. Any bytes are fine: what is no token becomes a fault. */
#ifndef REFSCOPE_TEXT_TABLEGEN_LEXER_H
#define REFSCOPE_TEXT_TABLEGEN_LEXER_H

#include "base/slice.h"

#include <stdint.h>

typedef enum {
    LEXEME_END,
    LEXEME_NAME,
    LEXEME_KEYWORD,
    LEXEME_NUMBER, /* without its sign */
    LEXEME_STRING,
    LEXEME_CODE,      /* [{ ... }] */
    LEXEME_LABEL,     /* $name, in a dag */
    LEXEME_OPERATOR,  /* !name */
    LEXEME_DIRECTIVE, /* #ifdef and its like, without the macro's name */
    LEXEME_MARK,      /* punctuation */
    LEXEME_FAULT,
} LexemeKind;

typedef struct {
    LexemeKind kind;
    uint32_t offset;
    Slice text;
    const char *fault; /* what is wrong with a LEXEME_FAULT */
} Lexeme;

/* It may be copied, to look ahead. */
typedef struct {
    Slice text;
    size_t at;
    bool starts_line;
} Scanner;

/* It borrows `text`, which is shorter than 4 GB. */
Scanner scanner_start(Slice text);
Lexeme scanner_next(Scanner *scanner);
/* Skips lines that a condition turned off, up to the next directive or the end. */
Lexeme scanner_next_directive(Scanner *scanner);
/* Finds the next `include`, whatever conditional it stands in, and gives the name that it quotes.
 */
bool scanner_next_include(Scanner *scanner, Slice *name);

bool is_tablegen_keyword(Slice word);

static inline uint32_t lexeme_end(Lexeme lexeme)
{
    return lexeme.offset + (uint32_t)lexeme.text.length;
}

/* What stands between the quotes of a LEXEME_STRING. */
static inline Lexeme lexeme_unquoted(Lexeme string)
{
    string.offset++;
    string.text = slice_range(string.text, 1, string.text.length - 1);
    return string;
}

#endif
