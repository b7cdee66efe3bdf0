#include "pages/parts/excerpt.h"

#include "pages/parts/html.h"
#include "pages/parts/links.h"

enum {
    /* The most that a server sends whole. A page weighs about seven times its text. */
    SERVED_WHOLE_LINES = 2500,
    SERVED_WHOLE_BYTES = 80000,
    /* An export's windows are larger and fewer, since each is a file and no script joins them. */
    EXPORTED_WHOLE_LINES = 10000,
    EXPORTED_WINDOW_LINES = 2000,
    OVERLAP_LINES = 40,
    /* The largest files that have all of their outline in each window. */
    OUTLINED_WRITTEN_LINES = 65000,
    OUTLINED_GENERATED_LINES = 10000,
    OUTLINED_DEFINITIONS = 3000,
};

typedef struct {
    uint32_t first, last;
} Lines;

/* The window of `size` lines that has `line`, or is nearest to it. */
static Lines window_at(uint32_t file_lines, uint32_t size, uint32_t line)
{
    uint32_t nearest = MIN(line, file_lines);
    uint32_t before = nearest ? (nearest - 1) / size * size : 0;
    return (Lines){before + 1, before + MIN(size, file_lines - before)};
}

uint32_t source_window_of(uint32_t file_lines, uint32_t line)
{
    if (file_lines <= EXPORTED_WHOLE_LINES)
        return 0;
    return window_at(file_lines, EXPORTED_WINDOW_LINES, line).first / EXPORTED_WINDOW_LINES;
}

static bool read_lines(const Page *page, const char *path, Lines lines, Excerpt *excerpt)
{
    uint32_t count = lines.last + 1 - lines.first;
    return query_window(page->query, path, lines.first, count, &excerpt->window, page->error) &&
           query_outline(page->query, path, lines.first, count, &excerpt->outline, page->error) &&
           query_regions(page->query, path, lines.first, count, &excerpt->regions, page->error);
}

bool excerpt_read_window(const Page *page, const Window *file, uint32_t line, Excerpt *excerpt)
{
    return read_lines(page, file->path, window_at(file->file_lines, SERVED_WINDOW_LINES, line),
                      excerpt);
}

static bool choose_lines(const Page *page, const Window *file, uint32_t line, Lines *lines)
{
    uint32_t total = file->file_lines;
    uint32_t size = page->is_exported ? EXPORTED_WINDOW_LINES : SERVED_WINDOW_LINES;
    bool is_whole = total <= (page->is_exported ? EXPORTED_WHOLE_LINES : SERVED_WHOLE_LINES);
    if (is_whole && !page->is_exported && total > size) {
        Window last = {0};
        if (!query_window(page->query, file->path, total, 1, &last, page->error))
            return false;
        is_whole = last.line_starts[1] <= SERVED_WHOLE_BYTES;
    }
    Lines window = is_whole ? (Lines){1, total} : window_at(total, size, line);
    *lines = (Lines){window.first - MIN(window.first - 1, OVERLAP_LINES),
                     MIN(window.last + OVERLAP_LINES, total)};
    return true;
}

bool excerpt_read_page(const Page *page, const Window *file, uint32_t line, Excerpt *excerpt)
{
    Lines lines;
    if (!choose_lines(page, file, line, &lines) || !read_lines(page, file->path, lines, excerpt))
        return false;
    excerpt->has_whole_outline = excerpt->window.line_count == file->file_lines;
    if (excerpt->has_whole_outline || page->is_exported ||
        file->file_lines > (file->generated ? OUTLINED_GENERATED_LINES : OUTLINED_WRITTEN_LINES))
        return true;
    Outline whole;
    if (!query_outline(page->query, file->path, 1, file->file_lines, &whole, page->error))
        return false;
    excerpt->has_whole_outline = whole.count <= OUTLINED_DEFINITIONS;
    if (excerpt->has_whole_outline)
        excerpt->outline = whole;
    return true;
}

void excerpt_write_href(const Page *page, const Excerpt *excerpt, uint32_t line)
{
    const Window *window = &excerpt->window;
    if (line >= window->first_line && line - window->first_line < window->line_count)
        html(page->out, " href=#L%u", line);
    else
        url_attribute(page, "href", address_of_source(window->path, line));
}
