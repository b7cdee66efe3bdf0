/* The document around a page's content. With it come the links and the pager, which most pages
 * need. */
#ifndef REFSCOPE_PAGES_PARTS_FRAME_H
#define REFSCOPE_PAGES_PARTS_FRAME_H

#include "pages/parts/links.h"
#include "pages/parts/pager.h"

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

#endif
