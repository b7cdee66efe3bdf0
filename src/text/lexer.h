/* Splits C and C++ text into preprocessing tokens. It accepts any bytes, and never fails. */
#ifndef REFSCOPE_TEXT_LEXER_H
#define REFSCOPE_TEXT_LEXER_H

#include "base/buffer.h"

#include <stdint.h>

typedef enum {
    TOKEN_END,
    TOKEN_WORD, /* an identifier or a keyword */
    TOKEN_NUMBER,
    TOKEN_STRING, /* with its prefix; also a raw string, and <a.h> after #include */
    TOKEN_CHARACTER,
    TOKEN_PUNCTUATION,
    TOKEN_COMMENT,
} TokenKind;

typedef struct {
    uint32_t offset, length;
    TokenKind kind;
    bool starts_line;  /* only comments stand before it on its logical line */
    bool in_directive; /* from a directive's # to the end of its logical line */
} Token;

typedef struct {
    Slice text; /* borrowed; at most FILE_SIZE_LIMIT bytes */
    uint32_t at;
    bool at_line_start, in_directive, wants_header;
    uint32_t directive_tokens;
} Lexer;

/* Lexes from `offset`, which is taken as the start of a line. A byte order mark is skipped. */
Lexer lexer_start(Slice text, uint32_t offset);
Token lexer_next(Lexer *lexer);
/* The next token that is no comment. */
Token lexer_next_code(Lexer *lexer);
/* A backslash at the end of a line may cut a word, which then gives two tokens. For the word just
 * read, this takes in the rest and puts the whole name in `joined`. False if there is no rest. */
bool lexer_join_word(Lexer *lexer, Token *word, Buffer *joined);

/* Appends a token's text without the backslashes that join its lines. A raw string keeps them. */
void lexer_add_unspliced(Buffer *out, Slice token);

static inline Slice token_text(Slice text, Token token)
{
    return (Slice){text.data + token.offset, token.length};
}

/* The text of the next token that is no comment. It is empty at the end. */
static inline Slice lexer_take(Lexer *lexer)
{
    return token_text(lexer->text, lexer_next_code(lexer));
}

/* Takes that token only if it is `text`, and says whether it was. */
static inline bool lexer_accept(Lexer *lexer, const char *text)
{
    Lexer ahead = *lexer;
    if (!slice_is(lexer_take(&ahead), text))
        return false;
    *lexer = ahead;
    return true;
}

/* The byte of a punctuation mark that has just one, or else NUL. */
static inline char token_sign(Slice text, Token token)
{
    return (char)(token.kind == TOKEN_PUNCTUATION && token.length == 1 ? text.data[token.offset]
                                                                       : '\0');
}

static inline bool is_word_byte(char byte)
{
    unsigned char code = (unsigned char)byte;
    return (unsigned)((code | 0x20) - 'a') < 26 || (unsigned)(code - '0') < 10 || code == '_' ||
           code == '$' || code >= 0x80;
}

/* An attribute's name without the underscores that may wrap it. */
static inline Slice attribute_name(Slice word)
{
    bool is_wrapped = slice_starts_with(word, "__") && slice_ends_with(word, "__");
    return is_wrapped ? slice_range(word, 2, word.length - 2) : word;
}

/* As is usual for a macro's name. */
static inline bool word_lacks_lower_case(Slice word)
{
    for (size_t i = 0; i < word.length; i++)
        if (word.data[i] >= 'a' && word.data[i] <= 'z')
            return false;
    return true;
}

/* Whether a word is a keyword of C, of C++ or of their GNU dialects. */
bool word_is_keyword(Slice word);

#endif
