/* Writes source text as HTML, colouring what a lexer can tell: keywords, comments, literals and
 * directives. The caller asks for the text piece by piece, and puts its own tags in between. */
#ifndef REFSCOPE_PAGES_PARTS_HIGHLIGHT_H
#define REFSCOPE_PAGES_PARTS_HIGHLIGHT_H

#include "pages/page.h"
#include "text/file_language.h"
#include "text/lexer.h"

typedef struct {
    Lexer lexer;
    Token token;            /* the first coloured token that is not wholly written */
    const char *class_name; /* its colour */
    Slice last_code;        /* the latest token that is no comment */
    size_t stretch_end;     /* where it next asks whether the work may go on */
    bool after_directive_mark;
    const FileLanguage *language; /* NULL for C and C++ */
} Highlighter;

/* It borrows `text`, whose start it takes to be outside any comment or literal. */
Highlighter highlighter_start(Slice text);
/* The same for text of a file, whose name may show that it has other keywords. */
Highlighter highlighter_of_file(const char *path, Slice text);
/* For a text in some other language: it only escapes. */
Highlighter highlighter_plain(Slice text);

/* Writes the bytes from `start` up to `end`, and closes every tag that it opens. Pieces must come
 * in order; there may be gaps between them. The markup can be ten times the text, so it stops
 * once the page's query may not go on. */
void highlight(Highlighter *highlighter, const Page *page, size_t start, size_t end);

/* Whether a file's name says that it is in C, or in a language that reads like it. */
bool highlight_suits(const char *path);

#endif
