/* Finds what to colour in the languages besides C. It knows their comments, strings, numbers and
 * commonest keywords, which is enough to read by. */
#ifndef REFSCOPE_PAGES_PARTS_OTHER_LANGUAGES_H
#define REFSCOPE_PAGES_PARTS_OTHER_LANGUAGES_H

#include "text/lexer.h"
#include "text/words.h"

/* The next token that has a colour, or TOKEN_END. A TOKEN_WORD is a keyword. Of the lexer, it uses
 * only the text and the offset. */
Token other_language_next(Syntax syntax, Lexer *lexer);

#endif
