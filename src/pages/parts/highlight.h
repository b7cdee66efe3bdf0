/* Writes source text as HTML, colouring what a lexer can tell: keywords, comments, literals and
 * directives. The caller asks for the text piece by piece, and puts its own tags in between. */
#ifndef REFSCOPE_PAGES_PARTS_HIGHLIGHT_H
#define REFSCOPE_PAGES_PARTS_HIGHLIGHT_H

#include "pages/page.h"
#include "query/symbols/symbol.h"
#include "text/file_language.h"
#include "text/lexer.h"
#include "text/words.h"

typedef struct {
    Lexer lexer;
    Token token;            /* the first coloured token that is not wholly written */
    const char *class_name; /* its colour */
    Slice last_code;        /* the latest token that is no comment */
    size_t stretch_end;     /* where it next asks whether the work may go on */
    bool after_directive_mark;
    const FileLanguage *language; /* NULL for C and C++ */
    Syntax syntax;                /* SYNTAX_C also for a `language` */
} Highlighter;

/* It borrows `text`, whose start it takes to be outside any comment or literal. */
Highlighter highlighter_start(Slice text);
/* The same for text of a file. What a compiler has read is C whatever its name, and the rest is in
 * the language that its name shows. */
Highlighter highlighter_of_file(const char *path, Basis basis, Slice text);
/* For prose and data: it only escapes. */
Highlighter highlighter_plain(Slice text);

/* Writes the bytes from `start` up to `end`, and closes every tag that it opens. Pieces must come
 * in order; there may be gaps between them. The markup can be ten times the text, so it stops
 * once the page's query may not go on. */
void highlight(Highlighter *highlighter, const Page *page, size_t start, size_t end);
/* All of a symbol's signature, as a <pre>. */
void highlight_signature(const Page *page, const SymbolSummary *summary);

#endif
