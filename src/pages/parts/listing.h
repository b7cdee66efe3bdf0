/* Results as HTML: each file once, and under it each line once, whole, with its names in bold. */
#ifndef REFSCOPE_PAGES_PARTS_LISTING_H
#define REFSCOPE_PAGES_PARTS_LISTING_H

#include "pages/page.h"
#include "query/core/results.h"

enum { LISTED_PER_PAGE = 500 };

/* What stands beside a line. */
typedef enum {
    NOTE_NOTHING,
    NOTE_SYMBOL,    /* a link to the symbol */
    NOTE_CONTAINER, /* the roles, and a link to the enclosing definition */
    NOTE_VERDICT,   /* the doubt if there is one, the kind, and a link to the symbol */
} Note;

/* The note that suits the answers to a question. */
Note listing_note_of(QuestionKind question);
/* How many of `count` results, from the first on, share one line. */
size_t listing_count_on_line(const Result *results, size_t count);
/* The name that all the symbols have, to head a list of them; NULL if there is none. */
const char *listing_common_name(SymbolList symbols);

/* The results are in order of path, line and column. */
void listing_write(const Page *page, const Results *results, Note note);

/* The same for a list under a heading that says that all of it is by name, so that no line does. */
void listing_write_by_name(const Page *page, const Results *results, Note note);

/* The remark above a list of what the usual answer leaves out. */
void listing_write_file_count(const Page *page, size_t files);

/* The text of the one line that `count` results share, as a <code> element. */
void listing_write_line(const Page *page, const Result *results, size_t count);

/* The label that follows the name of a generated file. */
void listing_tag_generated(const Page *page, bool is_generated);
/* The label "guessed" or "by name", after a blank. What was built has none. */
void listing_tag_basis(const Page *page, Basis basis);
/* A path whose last part stands out, and which says so if the file is generated. */
void listing_write_path(const Page *page, Address address, bool generated);

/* A phrase, with a link to its place if it has one. */
void listing_write_doubt(const Page *page, Doubt doubt);

/* Text with a small number after it. Here and below, that may be NO_COUNT. */
#define NO_COUNT SIZE_MAX
void listing_write_label(const Page *page, const char *text, size_t count);

/* The heading of a list, with the number of its items on all pages. */
void listing_write_heading(const Page *page, const char *title, size_t total);

/* One of a row of links. */
void listing_write_choice(const Page *page, Address address, const char *text, size_t count,
                          bool is_chosen);

/* A section that its heading folds. A link to the anchor unfolds it. */
void listing_open_fold(const Page *page, const char *anchor, const char *title, size_t count,
                       bool is_open);
void listing_close_fold(const Page *page);

/* A number in a cell of a table. */
void listing_write_figure(const Page *page, uint64_t number);

#endif
