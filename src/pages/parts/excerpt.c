#include "pages/parts/excerpt.h"

#include "pages/parts/frame.h"
#include "pages/parts/html.h"

enum {
    WHOLE_FILE_LINES = 10000,    /* the longest file that is shown whole */
    WHOLE_OUTLINE_LINES = 65000, /* the longest hand-written file that has all its outline */
    SERVED_WINDOW_LINES = 250,
    EXPORTED_WINDOW_LINES = 2000, /* each is a file, and no script joins them */
};

uint32_t excerpt_window_size(const Page *page, uint32_t file_lines)
{
    if (file_lines <= WHOLE_FILE_LINES)
        return MAX(file_lines, 1);
    return page->is_exported ? EXPORTED_WINDOW_LINES : SERVED_WINDOW_LINES;
}

Lines excerpt_window_at(const Page *page, uint32_t file_lines, uint32_t line)
{
    uint32_t size = excerpt_window_size(page, file_lines);
    uint32_t nearest = MIN(line, file_lines);
    uint32_t before = nearest ? (nearest - 1) / size * size : 0;
    return (Lines){before + 1, before + MIN(size, file_lines - before)};
}

uint32_t source_window_of(uint32_t file_lines, uint32_t line)
{
    Lines window = excerpt_window_at(&(Page){.is_exported = true}, file_lines, line);
    return (window.first - 1) / EXPORTED_WINDOW_LINES;
}

bool excerpt_read(const Page *page, const char *path, Lines lines, Excerpt *excerpt)
{
    uint32_t count = lines.last + 1 - lines.first;
    return query_window(page->query, path, lines.first, count, &excerpt->window, page->error) &&
           query_outline(page->query, path, lines.first, count, &excerpt->outline, page->error) &&
           query_regions(page->query, path, lines.first, count, &excerpt->regions, page->error);
}

bool excerpt_widen_outline(const Page *page, Excerpt *excerpt)
{
    const Window *window = &excerpt->window;
    excerpt->has_whole_outline = window->line_count == window->file_lines;
    if (excerpt->has_whole_outline || page->is_exported || window->generated ||
        window->file_lines > WHOLE_OUTLINE_LINES)
        return true;
    excerpt->has_whole_outline = true;
    return query_outline(page->query, window->path, 1, window->file_lines, &excerpt->outline,
                         page->error);
}

void excerpt_write_href(const Page *page, const Excerpt *excerpt, uint32_t line)
{
    const Window *window = &excerpt->window;
    if (line >= window->first_line && line - window->first_line < window->line_count)
        html(page->out, " href=#L%u", line);
    else
        url_attribute(page, "href", address_of_source(window->path, line));
}
