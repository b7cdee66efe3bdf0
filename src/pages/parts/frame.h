/* What pages have in common: the document around them, links, and the way between the parts of
 * something long. */
#ifndef REFSCOPE_PAGES_PARTS_FRAME_H
#define REFSCOPE_PAGES_PARTS_FRAME_H

#include "pages/page.h"
#include "query/core/results.h"

typedef struct {
    const char *title; /* NULL for the tree's name alone */
    const char *path;  /* where the breadcrumbs lead; NULL for the root */
    bool path_is_file;
    bool path_is_page; /* the last crumb is the page's heading */
    bool shows_table;  /* only then are the assets named table.* linked */
    const char *search_text;
} PageFrame;

/* A page's content stands between these two, inside <main>. Every style sheet and script among the
 * assets is linked. Scripts find URLs on <body>: data-root, data-search, and with a server
 * data-suggest. Without one, it has data-exported. */
void frame_open(const Page *page, PageFrame frame);
void frame_close(const Page *page);

/* Writes ` name="URL"` into a tag that is open. */
void url_attribute(const Page *page, const char *name, Address address);
/* Opens an <a>, which the caller closes. `classes` may be NULL. */
void link_open(const Page *page, const char *classes, Address address);
void link_text(const Page *page, const char *classes, Address address, const char *text);
/* These lead to a line, and read "lib/a.c:12", "a.c:12" and "lib/a.c:12:5". */
void link_place(const Page *page, const char *classes, Position place);
void link_short_place(const Page *page, Position place);
void link_column(const Page *page, Position place);
/* The qualified name; never empty. */
const char *display_name(const Symbol *symbol);
/* The display name, leading to the symbol's page. */
void link_symbol(const Page *page, const char *classes, const Symbol *symbol);

/* Items `from` to `to` of `total`, counting from 1, and where the others are. */
typedef struct {
    const char *label; /* unique on the page */
    const char *noun;  /* "Lines" */
    uint64_t from, to, total;
    Address first, previous, next, last;
} Pager;

/* It writes nothing if all items are shown. */
void pager_write(const Page *page, const Pager *pager);

/* The part of a list that an address asks for. */
Paging paging_of(const Address *address, size_t page_size);
/* Whether that part lies past the end of the list. */
bool paging_is_past_end(const Address *address, const Results *results);
/* The pager of `results`, which were asked for with paging_of. */
void pager_write_results(const Page *page, const char *label, const Address *address,
                         size_t page_size, const Results *results);

/* Whether the address was made for another text of its file than the index has now. */
bool address_is_outdated(const Page *page, const Address *address);

#endif
