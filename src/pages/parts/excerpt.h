/* The part of a file that a page shows. A long file is cut into windows at fixed lines, so that a
 * line is always found in the same window. */
#ifndef REFSCOPE_PAGES_PARTS_EXCERPT_H
#define REFSCOPE_PAGES_PARTS_EXCERPT_H

#include "pages/page.h"
#include "query/browse/browse.h"
#include "query/browse/outline.h"
#include "query/browse/regions.h"

enum { SERVED_WINDOW_LINES = 250 };

typedef struct {
    Window window;
    Outline outline;
    ConditionalRegions regions;
    bool has_whole_outline; /* of the file, not only of the window */
} Excerpt;

/* `file` is any window of the file, even one of no lines.
 *
 * The first gives what a page shows for `line`: all of a short file, or else the line's window and
 * a little of its neighbours, so that no line lacks its surroundings. The second gives that window
 * alone, for the script that joins them. */
bool excerpt_read_page(const Page *page, const Window *file, uint32_t line, Excerpt *excerpt);
bool excerpt_read_window(const Page *page, const Window *file, uint32_t line, Excerpt *excerpt);

/* Writes into an open tag the href of a line of the same file: a bare anchor if it is shown. */
void excerpt_write_href(const Page *page, const Excerpt *excerpt, uint32_t line);

#endif
