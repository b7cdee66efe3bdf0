/* The part of a file that a page shows. A huge file is cut into windows at fixed lines, so that a
 * line is always found in the same window. */
#ifndef REFSCOPE_PAGES_PARTS_EXCERPT_H
#define REFSCOPE_PAGES_PARTS_EXCERPT_H

#include "pages/page.h"
#include "query/browse/browse.h"
#include "query/browse/outline.h"
#include "query/browse/regions.h"

typedef struct {
    uint32_t first, last;
} Lines;

typedef struct {
    Window window;
    Outline outline;
    ConditionalRegions regions;
    bool has_whole_outline; /* of the file, not only of the window */
} Excerpt;

/* How many lines each window of a file has. For a file that is shown whole, it is all of them. */
uint32_t excerpt_window_size(const Page *page, uint32_t file_lines);
/* The window that has `line`, or is nearest to it. */
Lines excerpt_window_at(const Page *page, uint32_t file_lines, uint32_t line);

/* The lines of a file, with their outline and their regions. */
bool excerpt_read(const Page *page, const char *path, Lines lines, Excerpt *excerpt);
/* Gives a window the outline of its whole file, where that costs little. */
bool excerpt_widen_outline(const Page *page, Excerpt *excerpt);

/* Writes into an open tag the href of a line of the same file: a bare anchor if it is shown. */
void excerpt_write_href(const Page *page, const Excerpt *excerpt, uint32_t line);

#endif
