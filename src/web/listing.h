/* Results as HTML: each file once, and under it each line once, whole, with its names in bold. */
#ifndef REFSCOPE_WEB_LISTING_H
#define REFSCOPE_WEB_LISTING_H

#include "query/results.h"
#include "web/page.h"

/* Which symbol is named, and linked, beside a line. */
typedef enum { NOTE_NOTHING, NOTE_SYMBOL, NOTE_CONTAINER } Note;

/* The results are in order of path, line and column. */
void listing_write(const Page *page, const Results *results, Note note);

/* The text of the one line that `count` results share, as a <code> element. */
void listing_write_line(const Page *page, const Result *results, size_t count);

/* The heading of a list, with the number of its items on all pages. */
void listing_write_heading(const Page *page, const char *title, size_t total);

#endif
